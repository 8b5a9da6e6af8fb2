package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.redis.ServerFixture.assertError;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.GuardTransaction;
import io.bloomkit.redis.internal.wire.Providers;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.args.ClusterFailoverOption;
import redis.clients.jedis.params.ClientKillParams;
import redis.clients.jedis.providers.PooledConnectionProvider;
import redis.clients.jedis.providers.SentineledConnectionProvider;

/** Server A begins as the primary. The tests with a parameter set appendonly to it. */
@Tag("integration")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailoverTest {
  private Server a;
  private Server b;

  /** Where new connections lead, as a managed service's host name would have it. */
  private volatile HostAndPort endpoint;

  private void start(String appendOnly) throws Exception {
    a = new Server("--appendonly", appendOnly);
    b = new Server("--appendonly", appendOnly);
    endpoint = a.address();
  }

  @AfterEach
  void stop() throws IOException {
    a.close();
    b.close();
  }

  private static DefaultJedisClientConfig.Builder patient() {
    return DefaultJedisClientConfig.builder().timeoutMillis((int) Server.PATIENCE.toMillis());
  }

  private RedisFilters connect() {
    JedisClientConfig config = patient().hostAndPortMapper(unused -> endpoint).build();
    return new RedisFilters(() -> new PooledConnectionProvider(endpoint, config), Server.QUICK);
  }

  /** Leaves B a primary that lacks keys which A has acknowledged. */
  private void loseWrites(Witnesses witnesses) throws Exception {
    b.follow(a);
    b.admin(Jedis::replicaofNoOne);
    witnesses.write(50);
  }

  private void failBack() throws Exception {
    a.follow(b);
    a.admin(Jedis::replicaofNoOne);
  }

  private static void freeBacklog(Server server) throws Exception {
    server.admin(jedis -> jedis.configSet("repl-backlog-ttl", "1"));
    Server.await("the backlog to go", () -> server.info("repl_backlog_active").equals("0"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"no", "yes"})
  void failoverIsAnErrorAndClientsMoveToTheNewPrimary(String appendOnly) throws Exception {
    start(appendOnly);
    try (Witnesses witnesses = new Witnesses(this::connect)) {
      loseWrites(witnesses);
      endpoint = b.address();
      a.follow(b);
      witnesses.assertNothingAnswers(FilterLostException.class);
      witnesses.repair();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"no", "yes"})
  void failbackIsAnError(String appendOnly) throws Exception {
    start(appendOnly);
    try (Witnesses witnesses = new Witnesses(this::connect)) {
      loseWrites(witnesses);
      failBack();
      witnesses.assertNothingAnswers(FilterLostException.class);
      witnesses.repair();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"no", "yes"})
  void demotedPrimaryAnswersNothing(String appendOnly) throws Exception {
    start(appendOnly);
    try (Witnesses witnesses = new Witnesses(this::connect)) {
      loseWrites(witnesses);
      // The case without the file also covers a replica that takes writes.
      a.admin(jedis -> jedis.configSet("replica-read-only", appendOnly));
      a.follow(b);
      witnesses.assertNothingAnswers(SharedFilterException.class);
      try (RedisFilters late = connect()) {
        assertError(SharedFilterException.class, "is a replica", () -> late.drop("f"));
      }
    }
  }

  @Test
  void failbackStaysAnErrorWhenTheServerForgetsItsPromotion() throws Exception {
    start("no");
    try (Witnesses witnesses = new Witnesses(this::connect)) {
      loseWrites(witnesses);
      failBack();
      freeBacklog(a);
      assertEquals("-1", a.info("second_repl_offset"));
      witnesses.assertNothingAnswers(FilterLostException.class);
      a.admin(Jedis::configResetStat);
      try (RedisFilters late = connect()) {
        assertThrows(FilterLostException.class, () -> late.open("f", longFunnel()).put(1L));
      }
    }
  }

  @Test
  void replicasThatComeAndGoAreNoLossEvenOnAPromotedServer() throws Exception {
    start("no");
    failBack();
    try (Witnesses witnesses = new Witnesses(this::connect)) {
      String promoted = a.info("master_replid");
      freeBacklog(a);
      String alone = a.info("master_replid");
      witnesses.write(5);
      witnesses.assertEverythingAnswers();
      b.follow(a);
      assertEquals(3, Set.of(promoted, alone, a.info("master_replid")).size());
      witnesses.write(5);
      witnesses.assertEverythingAnswers();
    }
  }

  @Test
  void resettingStatisticsIsNoLoss() throws Exception {
    start("no");
    failBack();
    try (Witnesses witnesses = new Witnesses(this::connect)) {
      assertNotEquals("0", a.info("total_net_repl_input_bytes"));
      a.admin(Jedis::configResetStat);
      witnesses.assertEverythingAnswers();
    }
  }

  @Test
  void putThatMeetsReadOnlyGoesToTheNewPrimaryAndRunsOnce() throws Exception {
    start("no");
    try (RedisFilters redis = connect().toleratingLostWrites()) {
      SharedCountingFilter<Long> filter = redis.createCounting("f", longFunnel(), 100, 1e-9);
      b.follow(a);
      b.admin(Jedis::replicaofNoOne);
      endpoint = b.address();
      assertTrue(filter.put(0L));
      // Without waiting for the sync, so that the connection has no time to count as idle.
      a.admin(jedis -> jedis.replicaof(Server.HOST, b.port));
      assertTrue(filter.put(1L) && filter.remove(1L) && !filter.mightContain(1L));
    }
  }

  @Test
  void firstPutAfterAFailbackIsNoWinner() throws Exception {
    start("no");
    // Unless the machine is slow, the connection has no time to count as idle and be checked.
    try (RedisFilters redis = connect()) {
      BloomFilter<Long> filter = redis.create("f", longFunnel(), 100, 1e-9);
      b.follow(a);
      b.admin(Jedis::replicaofNoOne);
      assertTrue(filter.put(1L));
      failBack();
      assertThrows(FilterLostException.class, () -> filter.put(1L));
    }
  }

  @Test
  void rowsThatWentToAReplacedPrimaryDisarmTheGuardOnTheNewOne() throws Exception {
    start("no");
    try (RedisFilters late = connect();
        RedisFilters early = b.connect()) {
      CacheGuard<Long> writer = late.cacheGuard("g", longFunnel(), 100, 1e-9);
      writer.rebuild(keys -> {});
      b.follow(a);
      b.admin(Jedis::replicaofNoOne);
      CacheGuard<Long> reader = early.cacheGuard("g", longFunnel(), 100, 1e-9);
      reader.rebuild(keys -> {});
      try (GuardTransaction<Long> writes = writer.begin()) {
        writes.inserted(1L);
        writes.committed();
      }
      endpoint = b.address();
      a.follow(b);
      Server.await("the row", () -> reader.mightExist(1L));
      SharedGuardTest.rebuildUntilArmed(reader, List.of(1L));
    }
  }

  @Test
  void clustersFailoverIsAnErrorUntilARebuild() throws Exception {
    String bus = "" + Server.freePort();
    a = Server.clusterNode("" + Server.freePort());
    b = Server.clusterNode(bus);
    a.admin(jedis -> jedis.clusterAddSlotsRange(0, 16_383));
    a.meet(b, bus);
    String primary = a.admin(Jedis::clusterMyId);
    Server.await("the meeting", () -> b.admin(Jedis::clusterNodes).contains(primary));
    b.admin(jedis -> jedis.clusterReplicate(primary));
    a.awaitCluster();
    List<URI> seeds = List.of(a.uri());
    try (Witnesses witnesses =
        new Witnesses(
            () ->
                new RedisFilters(
                    Providers.toCluster(seeds, Server.PATIENCE, null), Server.QUICK))) {
      Server.await("the replica", () -> b.keys("*:live").size() == 2);
      b.admin(jedis -> jedis.clusterFailover(ClusterFailoverOption.TAKEOVER));
      Server.await("the demotion", () -> a.info("role").equals("slave"));
      b.awaitCluster();
      witnesses.assertNothingAnswers(FilterLostException.class);
      witnesses.repair();
    }
  }

  @Test
  void sentinelsFailoverIsAnErrorUntilARebuild() throws Exception {
    start("no");
    b.follow(a);
    try (Server sentinel = Server.sentinel("main", a)) {
      Server.await(
          "the sentinel to know the replica",
          () ->
              sentinel
                  .admin(jedis -> jedis.sentinelReplicas("main"))
                  .toString()
                  .contains("status=ok"));
      Set<HostAndPort> sentinels = Set.of(sentinel.address());
      JedisClientConfig config = patient().build();
      try (Witnesses witnesses =
          new Witnesses(
              () ->
                  new RedisFilters(
                      () -> new SentineledConnectionProvider("main", config, sentinels, config),
                      Server.QUICK))) {
        Server.await("the replica", () -> b.keys("*:live").size() == 2);
        // B can no longer log in, so it misses these keys.
        b.admin(jedis -> jedis.configSet("masterauth", "wrong"));
        b.admin(jedis -> jedis.configSet("masteruser", "nobody"));
        b.admin(jedis -> jedis.clientKill(new ClientKillParams().type(ClientType.MASTER)));
        witnesses.write(50);
        a.kill();
        Server.await(
            "the failover",
            () -> sentinel.admin(jedis -> jedis.info("sentinel")).contains(":" + b.port + ","));
        witnesses.awaitConnected();
        witnesses.assertNothingAnswers(FilterLostException.class);
        witnesses.repair();
      }
    }
  }
}
