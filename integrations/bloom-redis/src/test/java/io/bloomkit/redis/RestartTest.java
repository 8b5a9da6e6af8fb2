package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.redis.FailureTest.assertEveryCallThrows;
import static io.bloomkit.redis.SharedGuardTest.passes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.redis.internal.store.Timing;
import io.bloomkit.testing.Threads;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.providers.ManagedConnectionProvider;

class RestartTest extends ServerFixture {
  private static final int KEYS = 500;

  @Override
  Timing timing() {
    return QUICK;
  }

  private SharedCountingFilter<Long> create() {
    return redis.createCounting("f", longFunnel(), SHARDED, 0.01);
  }

  private static CacheGuard<Long> guard(RedisFilters client) {
    return client.cacheGuard("g", longFunnel(), 100, 1e-9);
  }

  /** Also spends the connection that the crash has broken. */
  private void crash(String... options) throws Exception {
    server.crash(options);
    assertError(SharedFilterException.class, "did not answer", () -> redis.drop("none"));
  }

  private void startAppendOnlyFile() throws Exception {
    server.admin(jedis -> jedis.configSet("appendonly", "yes"));
    Server.await(
        "the append-only file",
        () -> server.admin(jedis -> jedis.info()).contains("aof_rewrite_in_progress:0"));
  }

  @Test
  void snapshotIsAnErrorForOldAndNewClientsUntilAReplacement() throws Exception {
    SharedCountingFilter<Long> filter = create();
    BloomFilter<Long> standard = redis.create("s", longFunnel(), KEYS, 0.01);
    server.admin(Jedis::save);
    fill(filter, KEYS);
    fill(standard, KEYS);
    crash();
    assertError(FilterLostException.class, "from a snapshot", () -> standard.mightContain(1L));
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
    crash();
    assertError(FilterLostException.class, "acceptContents", () -> filter.put(-1L));
    other.acceptContents("f");
    assertTrue(filter.put(-1L) && filter.remove(-1L));
    assertHolds(filter, KEYS);
    server.admin(Jedis::save);
    crash();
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
  void appendOnlyFileCarriesAFilterOverButNoGuard() throws Exception {
    server.crash("--appendonly", "yes");
    SharedCountingFilter<Long> filter = fill(create(), KEYS);
    CacheGuard<Long> guard = guard(redis);
    guard.rebuild(keys -> {});
    crash();
    assertTrue(filter.put(-1L));
    assertHolds(filter, KEYS);
    assertTrue(passes(guard, 1) && guard.needsRebuild());
  }

  @Test
  void appendOnlyFileVouchesOnlyForWhatComesAfterIt() throws Exception {
    SharedCountingFilter<Long> filter = fill(create(), KEYS);
    server.admin(Jedis::save);
    crash();
    assertEveryCallThrows(FilterLostException.class, filter);
    startAppendOnlyFile();
    assertEveryCallThrows(FilterLostException.class, other.openCounting("f", longFunnel()));
    redis.acceptContents("f");
    crash("--appendonly", "yes");
    assertHolds(filter, KEYS);
    crash("--appendonly", "no");
    assertEveryCallThrows(FilterLostException.class, filter);
  }

  @Test
  void connectionOpenedWhileTheAppendOnlyFileLoadsCarriesOn() throws Exception {
    SharedCountingFilter<Long> filter = fill(create(), KEYS);
    startAppendOnlyFile();
    redis.acceptContents("f");
    server.kill();
    String slowly =
        "--appendonly yes --key-load-delay 30000 --loading-process-events-interval-bytes 1024";
    AtomicBoolean loaded = new AtomicBoolean();
    Threads.race(
        2,
        thread -> {
          if (thread == 0) {
            try {
              server.crash(slowly.split(" ", -1));
            } finally {
              loaded.set(true);
            }
          }
          Server.await("the restart", () -> FailureTest.countLost(filter, 1) == 0 || loaded.get());
        });
    assertHolds(filter, KEYS);
  }

  @Test
  void guardPassesEverythingThroughUntilARebuild() throws Exception {
    CacheGuard<Long> guard = guard(redis);
    guard.rebuild(keys -> {});
    server.admin(Jedis::save);
    guard.insert(1L, () -> true);
    crash();
    assertTrue(passes(guard, 1) && guard.needsRebuild());
    CacheGuard<Long> late = guard(other);
    assertTrue(passes(late, 1) && late.needsRebuild());
    late.rebuild(List.of(1L)::forEach);
    assertTrue(passes(guard, 1));
    assertFalse(passes(guard, 2) || guard.needsRebuild());
  }

  @Test
  void insertThatTheSnapshotLacksRegistersAgain() throws Exception {
    CacheGuard<Long> guard = guard(redis);
    guard.rebuild(keys -> {});
    server.admin(Jedis::save);
    // With the long doubt, no prolonging comes soon enough to find the insert gone.
    try (RedisFilters writer = server.connect(Timing.DEFAULT)) {
      guard(writer)
          .insert(
              1L,
              () -> {
                crash();
                guard.rebuild(keys -> {});
                Server.await("the insert to register again", () -> passes(guard, 1));
                return true;
              });
    }
  }

  @Test
  void promotedReplicaIsAnError() throws Exception {
    fill(create(), KEYS);
    server.admin(jedis -> jedis.configSet("repl-diskless-sync-delay", "0"));
    try (Server replica = new Server("--replicaof", Server.HOST, "" + server.port);
        RedisFilters promoted = replica.connect()) {
      Server.await("the replica", () -> replica.admin(Jedis::info).contains("link_status:up"));
      replica.admin(Jedis::replicaofNoOne);
      assertEveryCallThrows(FilterLostException.class, promoted.openCounting("f", longFunnel()));
    }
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
  void singleCallIsOneCommandFromTheClient() {
    BloomFilter<Long> filter = fill(create(), KEYS);
    server.admin(Jedis::configResetStat);
    assertTrue(filter.put(-1L) && filter.mightContain(-1L));
    List<String> sent =
        server
            .admin(jedis -> jedis.info("commandstats"))
            .lines()
            .filter(line -> line.matches("cmdstat_(info|evalsha|bitfield_ro):.*"))
            .map(line -> line.substring(0, line.indexOf(',')))
            .sorted()
            .toList();
    assertEquals(List.of("cmdstat_bitfield_ro:calls=1", "cmdstat_evalsha:calls=1"), sent);
  }

  @Test
  void forbiddenInfoNamesThePermission() {
    server.admin(jedis -> jedis.aclSetUser("default", "-info"));
    assertError(SharedFilterException.class, "+info", this::create);
  }
}
