package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.redis.ServerFixture.assertError;
import static io.bloomkit.redis.ServerFixture.assertHolds;
import static io.bloomkit.redis.ServerFixture.fill;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.redis.internal.wire.Call;
import io.bloomkit.redis.internal.wire.Providers;
import io.bloomkit.redis.internal.wire.Transport;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/** What differs between versions of Jedis. .ci/check-jedis runs {@link #main} on each. */
@Tag("integration")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JedisVersionTest {

  /** Takes an empty folder. */
  public static void main(String[] args) throws Exception {
    JedisVersionTest test = new JedisVersionTest();
    test.certificateMustBeForTheHost(Path.of(args[0]));
    test.clusterCanComeUpAfterItsClient();
    test.longWriteToAFrozenServerEnds();
  }

  private static void assertWorks(RedisFilters redis) {
    SharedCountingFilter<Long> filter =
        fill(redis.createCounting("f", longFunnel(), 999, 1e-9), 99);
    redis.replace("f", longFunnel(), filter.download());
    assertHolds(filter, 99);
    assertTrue(
        filter.put(-1L) && redis.openCounting("f", longFunnel()).remove(-1L) && redis.drop("f"));
  }

  @Test
  void certificateMustBeForTheHost(@TempDir Path folder) throws Exception {
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    Certificates.certify(folder, "right", "ip:" + Server.HOST, trusted);
    Certificates.certify(folder, "wrong", "dns:other.invalid", trusted);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    SSLContext before = SSLContext.getDefault();
    SSLContext.setDefault(context);
    int port = Server.freePort();
    URI uri = URI.create("rediss://app:p%40ss@" + Server.HOST + ":" + port + "/3");
    String right = folder.resolve("right").toString();
    String wrong = folder.resolve("wrong").toString();
    try (Server server =
            new Server(
                "--tls-port",
                "" + port,
                "--tls-auth-clients",
                "no",
                "--tls-cert-file",
                right,
                "--tls-key-file",
                right);
        RedisFilters first = RedisFilters.connect(uri, Server.PATIENCE);
        RedisFilters second = RedisFilters.connect(uri, Server.PATIENCE)) {
      server.admin(jedis -> jedis.aclSetUser("app", "on", ">p@ss", "~*", "+@all"));
      assertWorks(first);
      server.admin(jedis -> jedis.configSet("tls-cert-file", wrong, "tls-key-file", wrong));
      assertError(SharedFilterException.class, "subject alternative", () -> second.drop("f"));
    } finally {
      SSLContext.setDefault(before);
    }
  }

  @Test
  void clusterCanComeUpAfterItsClient() throws Exception {
    String bus = "" + Server.freePort();
    try (Server node = Server.clusterNode(bus)) {
      node.admin(jedis -> jedis.clusterAddSlotsRange(0, 16_383));
      node.admin(Jedis::clusterSaveConfig);
      node.kill();
      try (RedisFilters redis =
          RedisFilters.connectToCluster(List.of(node.uri()), Server.PATIENCE)) {
        CacheGuard<Long> guard = redis.cacheGuard("g", longFunnel(), 100, 0.01);
        assertTrue(guard.mightExist(1L));
        node.start();
        Server.await("the cluster", () -> guard.stats().state() == CacheGuard.State.NO_FILTER);
        assertWorks(redis);
      }
    }
  }

  @Test
  void longWriteToAFrozenServerEnds() throws Exception {
    Duration timeout = Duration.ofSeconds(2);
    try (Server server = new Server();
        Transport transport =
            new Transport(() -> Providers.toServer(server.uri(), timeout, null), timeout)) {
      byte[] key = {'k'};
      assertEquals(0L, transport.send(Call.of(Protocol.Command.EXISTS, key)));
      server.signal("STOP");
      // More than any socket buffers, so that the write itself blocks.
      List<Call> bulk = List.of(Call.of(Protocol.Command.EXISTS, key).add(new byte[64 << 20]));
      assertError(SharedFilterException.class, "did not answer", () -> transport.sendBulky(bulk));
    }
  }
}
