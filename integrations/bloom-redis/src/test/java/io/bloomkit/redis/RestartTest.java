package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.redis.FailureTest.assertEveryCallThrows;
import static io.bloomkit.redis.SharedGuardTest.passes;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CountingBloomFilter;
import java.util.List;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.providers.ManagedConnectionProvider;

class RestartTest extends ServerFixture {
  private static final int KEYS = 500;

  private SharedCountingFilter<Long> create() {
    return redis.createCounting("f", longFunnel(), SHARDED, 0.01);
  }

  private static CacheGuard<Long> guard(RedisFilters client) {
    return client.cacheGuard("g", longFunnel(), 100, 1e-9);
  }

  @Test
  void snapshotIsAnErrorForOldAndNewClientsUntilAReplacement() throws Exception {
    SharedCountingFilter<Long> filter = create();
    BloomFilter<Long> standard = redis.create("s", longFunnel(), KEYS, 0.01);
    server.admin(Jedis::save);
    fill(filter, KEYS);
    fill(standard, KEYS);
    server.crash();
    assertError(FilterLostException.class, "may lack recent keys", () -> standard.mightContain(1L));
    assertThrows(FilterLostException.class, () -> standard.put(1L));
    assertEveryCallThrows(FilterLostException.class, filter);
    assertEveryCallThrows(FilterLostException.class, other.openCounting("f", longFunnel()));
    other.replace("f", longFunnel(), fill(CountingBloomFilter.create(longFunnel(), 9, 0.1), KEYS));
    assertHolds(filter, KEYS);
  }

  @Test
  void acceptedContentsServeUntilTheNextRestart() throws Exception {
    SharedCountingFilter<Long> filter = fill(create(), KEYS);
    server.admin(Jedis::save);
    server.crash();
    assertError(FilterLostException.class, "acceptContents", () -> filter.mightContain(1L));
    assertThrows(FilterLostException.class, () -> filter.put(-1L));
    other.acceptContents("f");
    assertTrue(filter.put(-1L) && filter.remove(-1L));
    assertHolds(filter, KEYS);
    server.admin(Jedis::save);
    server.crash();
    assertEveryCallThrows(FilterLostException.class, filter);
  }

  @Test
  void guardsAndLostShardsCannotBeAccepted() {
    guard(redis).rebuild(keys -> {});
    assertError(IllegalArgumentException.class, "Rebuild", () -> redis.acceptContents("g"));
    assertError(FilterLostException.class, "not in Redis", () -> redis.acceptContents("f"));
    create();
    server.delete("bloomkit:{f:1}:live");
    assertError(FilterLostException.class, "lost a part", () -> redis.acceptContents("f"));
  }

  @Test
  void appendOnlyFileVouchesForNothing() throws Exception {
    server.crash("--appendonly", "yes", "--appendfsync", "always");
    SharedCountingFilter<Long> filter = fill(create(), KEYS);
    server.crash();
    assertEveryCallThrows(FilterLostException.class, filter);
  }

  @Test
  void clientThatToleratesLostWritesGoesOnWithFiltersButNotWithGuards() throws Exception {
    RedisFilters tolerant = other.toleratingLostWrites();
    SharedCountingFilter<Long> strict = fill(create(), KEYS);
    SharedCountingFilter<Long> filter = tolerant.openCounting("f", longFunnel());
    CacheGuard<Long> guard = guard(tolerant);
    guard.rebuild(keys -> {});
    server.admin(Jedis::save);
    filter.put(-1L);
    server.crash();
    assertHolds(filter, KEYS);
    assertHolds(filter.download(), KEYS);
    assertTrue(filter.put(-1L) && filter.remove(-1L));
    assertEveryCallThrows(FilterLostException.class, strict);
    assertTrue(passes(guard, 1) && guard.needsRebuild());
    server.admin(Jedis::flushAll);
    assertEveryCallThrows(FilterLostException.class, filter);
  }

  @Test
  void guardPassesEverythingThroughUntilARebuild() throws Exception {
    CacheGuard<Long> guard = guard(redis);
    guard.rebuild(keys -> {});
    server.admin(Jedis::save);
    SharedGuardTest.commit(guard, 1);
    server.crash();
    assertTrue(passes(guard, 1) && guard.needsRebuild());
    CacheGuard<Long> late = guard(other);
    assertTrue(passes(late, 1) && late.needsRebuild());
    Server.await("the report", () -> late.stats().state() == CacheGuard.State.BULK_WRITE);
    SharedGuardTest.rebuildUntilArmed(late, List.of(1L));
    assertTrue(passes(guard, 1));
    assertFalse(passes(guard, 2) || guard.needsRebuild());
  }

  @Test
  void insertThatTheSnapshotLacksIsReported() throws Exception {
    CacheGuard<Long> guard = guard(redis);
    guard.rebuild(keys -> {});
    server.admin(Jedis::save);
    guard(other)
        .insert(
            1L,
            () -> {
              server.crash();
              guard.rebuild(keys -> {});
              Server.await("the report", () -> passes(guard, 1));
              return true;
            });
  }

  @Test
  void providersConnectionThatReopensIsAskedAgain() throws Exception {
    create();
    ManagedConnectionProvider provider = new ManagedConnectionProvider();
    provider.setConnection(new Connection(server.address()));
    try (RedisFilters own = RedisFilters.over(provider)) {
      BloomFilter<Long> filter = own.openCounting("f", longFunnel());
      server.admin(Jedis::save);
      filter.put(1L);
      server.crash();
      assertThrows(FilterLostException.class, () -> filter.mightContain(1L));
    }
  }

  @Test
  void forbiddenInfoNamesThePermission() {
    server.admin(jedis -> jedis.aclSetUser("default", "-info"));
    assertError(SharedFilterException.class, "+info", this::create);
  }
}
