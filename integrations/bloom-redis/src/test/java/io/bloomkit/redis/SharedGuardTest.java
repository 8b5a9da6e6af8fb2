package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.redis.internal.store.Timing;
import io.bloomkit.testing.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

class SharedGuardTest extends ServerFixture {
  private static final String CATALOG = "bloomkit:{g}:catalog";

  private final Set<Long> rows = ConcurrentHashMap.newKeySet();
  private CacheGuard<Long> here;
  private CacheGuard<Long> there;

  @Override
  Timing timing() {
    return QUICK;
  }

  @BeforeEach
  void openGuards() {
    here = redis.cacheGuard("g", longFunnel(), 100, 1e-9);
    there = other.cacheGuard("g", longFunnel(), 100, 1e-9);
  }

  static boolean passes(CacheGuard<Long> guard, long key) {
    return guard.load(key, () -> true) != null;
  }

  private static boolean timeOut() throws IOException {
    throw new IOException("timed out");
  }

  @Test
  void oneRebuildArmsEveryServerAndEachSeesTheOthersWrites() {
    assertTrue(there.needsRebuild() && passes(there, 1));
    here.rebuild(List.of(2L)::forEach);
    assertFalse(there.needsRebuild() || passes(there, 1));
    assertTrue(here.insert(1L, () -> passes(there, 1)));
    assertFalse(there.delete(1L, () -> false));
    assertTrue(there.delete(1L, () -> passes(here, 1)));
    assertFalse(passes(here, 1));
    assertTrue(passes(here, 2));
  }

  @Test
  void resizeOnOneServerHoldsForAll() {
    LongStream.range(0, 1000).forEach(rows::add);
    here.rebuild(rows::forEach);
    assertTrue(there.needsRebuild());
    here.rebuild(1000, rows::forEach);
    there.rebuild(rows::forEach);
    assertFalse(here.needsRebuild());
  }

  @Test
  void failedScanAndSecondRebuildChangeNothing() {
    here.rebuild(List.of(1L)::forEach);
    List<String> before = server.keys("*");
    assertThrows(
        IOException.class,
        () ->
            here.rebuild(
                keys -> {
                  assertThrows(IllegalStateException.class, () -> there.rebuild(rows::forEach));
                  timeOut();
                }));
    assertEquals(before, server.keys("*"));
    assertTrue(passes(there, 1) && !passes(there, 2));
  }

  @Test
  void insertsAroundAndBehindAnotherServersScanAreKept() {
    here.insert(
        1L,
        () -> {
          there.rebuild(rows::forEach);
          there.rebuild(keys -> here.insert(2L, () -> true));
          return true;
        });
    assertTrue(passes(there, 1) && passes(there, 2));
    there.rebuild(rows::forEach);
    assertFalse(passes(there, 1) || passes(there, 2));
  }

  @Test
  void insertThatRunsPastTheDoubtIsKept() throws Exception {
    here.insert(
        1L,
        () -> {
          Thread.sleep(timing().doubt().toMillis() * 3 / 2);
          there.rebuild(rows::forEach);
          there.rebuild(rows::forEach);
          assertTrue(passes(there, 1));
          return true;
        });
  }

  @Test
  void insertsThatFailedOrWhoseClientDiedAreKeptWhileTheyMightCommit() throws Exception {
    assertThrows(IOException.class, () -> there.insert(1L, SharedGuardTest::timeOut));
    here.insert(
        2L,
        () -> {
          redis.close();
          return true;
        });
    there.rebuild(rows::forEach);
    assertTrue(passes(there, 1) && passes(there, 2));
    Server.await(
        "the doubt to end",
        () -> {
          there.rebuild(rows::forEach);
          return !passes(there, 1) && !passes(there, 2);
        });
    assertTrue(
        server.admin(jedis -> jedis.hkeys(CATALOG)).stream().noneMatch(f -> f.contains(":")));
  }

  @Test
  void lateRemoveStaysOutOfTheNextFilter() {
    here.rebuild(List.of(1L)::forEach);
    here.delete(
        1L,
        () -> {
          // The row has gone, and another server puts it back.
          there.rebuild(rows::forEach);
          return there.insert(1L, () -> true);
        });
    assertTrue(passes(here, 1));
  }

  @Test
  void lostFilterPassesEverythingThroughUntilARebuild() {
    for (Runnable loss :
        List.<Runnable>of(
            () -> server.admin(Jedis::flushAll),
            () -> server.delete("bloomkit:{g:0}:live"),
            () -> server.delete(CATALOG),
            () -> redis.drop("g"))) {
      here.rebuild(rows::forEach);
      assertFalse(passes(there, 1));
      loss.run();
      here.insert(1L, () -> true);
      assertTrue(passes(there, 1) && passes(there, 2) && there.needsRebuild());
    }
  }

  @Test
  void insertInFlightAcrossAFlushIsKept() throws Exception {
    here.insert(
        1L,
        () -> {
          server.admin(Jedis::flushAll);
          there.rebuild(rows::forEach);
          Server.await("the insert to register again", () -> passes(there, 1));
          return true;
        });
    assertFalse(passes(there, 2));
  }

  @Test
  void rebuildAfterALossWaitsForABeatThatIsStuck() throws Exception {
    Duration timeout = Duration.ofSeconds(3);
    AtomicBoolean armed = new AtomicBoolean();
    CountDownLatch stuck = new CountDownLatch(1);
    Consumer<Connection> mute =
        connection -> {
          if (armed.getAndSet(false)) {
            connection.sendCommand(Protocol.Command.CLIENT, "REPLY", "OFF");
            stuck.countDown();
          }
        };
    try (RedisFilters writer = server.connect(Timing.DEFAULT, timeout, mute);
        RedisFilters rebuilder = RedisFilters.connect(server.uri(), timeout)) {
      CacheGuard<Long> guard = writer.cacheGuard("g", longFunnel(), 100, 1e-9);
      guard.insert(
          1L,
          () -> {
            armed.set(true);
            stuck.await();
            server.admin(Jedis::flushAll);
            rebuilder.cacheGuard("g", longFunnel(), 100, 1e-9).rebuild(keys -> {});
            assertTrue(passes(there, 1) && !passes(there, 2));
            return true;
          });
    }
  }

  @Test
  void runningInsertsRegisterAgainFirstAndFailedOnesInBulk() throws Exception {
    int failed = 500;
    AtomicBoolean armed = new AtomicBoolean();
    Set<Long> registered = new ConcurrentSkipListSet<>();
    Consumer<Connection> watch =
        unused -> {
          if (armed.getAndSet(false)) {
            server.admin(Jedis::flushAll);
            registered.add(0L);
          } else if (!registered.isEmpty()) {
            registered.add(
                server.admin(jedis -> jedis.hkeys(CATALOG)).stream()
                    .filter(f -> f.contains(":"))
                    .count());
          }
        };
    try (RedisFilters writer = server.connect(Timing.DEFAULT, Server.PATIENCE, watch)) {
      CacheGuard<Long> guard = writer.cacheGuard("g", longFunnel(), 100, 1e-9);
      for (long key : LongStream.rangeClosed(1, failed).toArray()) {
        assertThrows(IOException.class, () -> guard.insert(key, SharedGuardTest::timeOut));
      }
      guard.insert(
          0L,
          () -> {
            armed.set(true);
            Server.await("all to register again", () -> registered.contains(failed + 1L));
            assertEquals(Set.of(0L, 1L, failed + 1L), registered);
            there.rebuild(10L * failed, keys -> {});
            assertTrue(LongStream.rangeClosed(0, failed).allMatch(key -> passes(there, key)));
            return true;
          });
    }
  }

  @Test
  void insertWhoseEntryIsEvictedDuringASwitchIsKept() {
    there.rebuild(rows::forEach);
    assertFalse(passes(there, 1));
    AtomicInteger untilEviction = new AtomicInteger();
    Consumer<Connection> evict =
        unused -> {
          if (untilEviction.decrementAndGet() == 0) {
            server.delete(CATALOG);
          }
        };
    try (RedisFilters client = server.connect(Timing.DEFAULT, Server.PATIENCE, evict)) {
      CacheGuard<Long> guard = client.cacheGuard("g", longFunnel(), 100, 1e-9);
      server.admin(jedis -> jedis.hset(CATALOG, "previous", ""));
      // The first round trip registers, and the second begins to finish the switch.
      untilEviction.set(2);
      assertTrue(guard.insert(1L, () -> passes(there, 1)));
    }
  }

  @Test
  void flushDuringAScanFailsTheRebuild() {
    assertThrows(
        FilterLostException.class, () -> here.rebuild(keys -> server.admin(Jedis::flushAll)));
    assertTrue(passes(there, 1));
  }

  @Test
  void outageStopsLookupsAndInsertsButHidesNoOutcomeOfTheStore() {
    here.rebuild(rows::forEach);
    assertTrue(
        here.insert(
            1L,
            () -> {
              server.kill();
              return rows.add(1L);
            }));
    assertThrows(SharedFilterException.class, () -> passes(here, 1));
    assertThrows(SharedFilterException.class, () -> here.insert(2L, () -> rows.add(2L)));
    assertTrue(here.delete(1L, () -> rows.remove(1L)));
    assertEquals(Set.of(), rows);
  }

  @Test
  void noRowIsHiddenInACrowdedFilter() throws Exception {
    assertNoRowIsHidden(redis, other, 40, 0.3, () -> {});
  }

  @Test
  void noRowIsHiddenByFlushes() throws Exception {
    assertNoRowIsHidden(redis, other, 40, 0.01, () -> server.admin(Jedis::flushAll));
  }

  /** Two servers each write rows and look for them through the other, while rebuilds go on. */
  static void assertNoRowIsHidden(
      RedisFilters one, RedisFilters two, long capacity, double fpp, Runnable everyTenthRebuild)
      throws Exception {
    List<CacheGuard<Long>> guards =
        List.of(
            one.cacheGuard("g", longFunnel(), capacity, fpp),
            two.cacheGuard("g", longFunnel(), capacity, fpp));
    Set<Long> table = ConcurrentHashMap.newKeySet();
    AtomicBoolean done = new AtomicBoolean();
    Threads.race(
        3,
        thread -> {
          SplittableRandom random = new SplittableRandom(thread);
          try {
            for (int round = 1; !done.get() && (thread < 2 || round < 100); round++) {
              if (thread == 2) {
                guards.get(round % 2).rebuild(table::forEach);
                if (round % 10 == 0) {
                  everyTenthRebuild.run();
                }
                continue;
              }
              // Odd and even keys have one writer each, so a row stays while its writer looks.
              long key = 2L * random.nextInt(20) + thread;
              if (random.nextBoolean()) {
                guards.get(thread).insert(key, () -> table.add(key));
              } else {
                guards.get(thread).delete(key, () -> table.remove(key));
              }
              for (long row : new long[] {key, 2L * random.nextInt(20) + thread}) {
                assertTrue(passes(guards.get(1 - thread), row) || !table.contains(row));
              }
            }
          } finally {
            done.set(true);
          }
        });
    assertTrue(guards.get(0).stats().avoided() > 0);
  }
}
