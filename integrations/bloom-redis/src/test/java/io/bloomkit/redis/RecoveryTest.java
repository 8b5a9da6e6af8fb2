package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.testing.Threads;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/** What a client does when its connections die or go silent. */
class RecoveryTest extends ServerFixture {
  private void closeAllConnections(BloomFilter<Long> filter) throws Exception {
    // Fills the pool first.
    Threads.race(8, thread -> LongStream.range(0, 200).forEach(filter::mightContainLong));
    server.admin(jedis -> jedis.clientKill(new ClientKillParams().type(ClientType.NORMAL)));
  }

  @Test
  void connectionsThatDiedWhileIdleFailNoCall() throws Exception {
    SharedCountingFilter<Long> filter = redis.createCounting("f", longFunnel(), 100, 1e-9);
    closeAllConnections(filter);
    assertFalse(filter.mightContain(1L));
    server.admin(jedis -> jedis.configSet("timeout", "1"));
    Server.await("idle clients to be cut off", () -> server.info("connected_clients").equals("1"));
    assertTrue(filter.put(1L) && filter.remove(1L) && !filter.mightContain(1L));
  }

  @Test
  void silentServerCostsACallOneTimeoutAndAGuardOneInAll() throws Exception {
    try (Wiretap tap = new Wiretap(server, Duration.ofSeconds(2))) {
      RedisFilters client = tap.client;
      redis.<Long>cacheGuard("g", longFunnel(), 100, 1e-9).rebuild(keys -> {});
      BloomFilter<Long> filter = client.create("f", longFunnel(), 100, 0.01);
      CacheGuard<Long> guard = client.cacheGuard("g", longFunnel(), 100, 1e-9);
      server.signal("STOP");
      Threads.race(
          2,
          thread -> {
            if (thread == 0) {
              assertThrows(SharedFilterException.class, () -> filter.mightContain(1L));
            } else {
              assertTrue(LongStream.range(0, 100).allMatch(guard::mightExist));
            }
            assertEquals(1, tap.timeoutsOfThisThread());
          });
      server.signal("CONT");
      SharedGuardTest.rebuildUntilArmed(guard, List.of());
      assertFalse(guard.mightExist(1L));
      assertTrue(filter.put(1L));
    }
  }
}
