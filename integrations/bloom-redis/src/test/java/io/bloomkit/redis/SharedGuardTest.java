package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CacheGuard.State;
import io.bloomkit.counting.GuardTransaction;
import io.bloomkit.redis.internal.wire.Timing;
import io.bloomkit.testing.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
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
  private static final Timing SHORT_LEASE =
      new Timing(Server.PATIENCE, Duration.ofSeconds(2), Duration.ofMillis(25), Duration.ZERO);

  private final Set<Long> rows = ConcurrentHashMap.newKeySet();
  private CacheGuard<Long> here;
  private CacheGuard<Long> there;

  @BeforeEach
  void openGuards() {
    here = redis.cacheGuard("g", longFunnel(), 100, 1e-9);
    there = other.cacheGuard("g", longFunnel(), 100, 1e-9);
  }

  static boolean passes(CacheGuard<Long> guard, long key) {
    return guard.mightExist(key);
  }

  private static boolean timeOut() throws IOException {
    throw new IOException("timed out");
  }

  static void commit(CacheGuard<Long> guard, long key) {
    try (GuardTransaction<Long> writes = guard.begin()) {
      writes.inserted(key);
      writes.committed();
    }
  }

  /** A rebuild does nothing while a client has unknown keys. */
  static void rebuildUntilArmed(CacheGuard<Long> guard, Iterable<Long> rows) throws Exception {
    Server.await(
        "the guard",
        () -> {
          guard.rebuild(rows::forEach);
          return guard.stats().armed();
        });
  }

  private List<String> pendingFields() {
    return server.admin(jedis -> jedis.hkeys(CATALOG)).stream()
        .filter(field -> field.startsWith("insert:"))
        .toList();
  }

  @Test
  void failedScanLeavesNothingInRedis() {
    here.rebuild(List.of(1L)::forEach);
    List<String> before = server.keys("*");
    assertThrows(IOException.class, () -> here.rebuild(keys -> timeOut()));
    assertEquals(before, server.keys("*"));
  }

  @Test
  void insertWhoseClientDiedIsKeptWhileItMightCommit() throws Exception {
    try (RedisFilters dying = server.connect(SHORT_LEASE)) {
      CacheGuard<Long> guard = dying.cacheGuard("g", longFunnel(), 100, 1e-9);
      guard.commitWindow(Duration.ofSeconds(1)).begin().inserted(1L);
    }
    there.rebuild(rows::forEach);
    assertTrue(passes(there, 1));
    Server.await(
        "the window to end",
        () -> {
          there.rebuild(rows::forEach);
          return !passes(there, 1) && !there.needsRebuild();
        });
    assertEquals(List.of(), pendingFields());
  }

  @Test
  void insertThatRunsPastItsLeaseIsKept() throws Exception {
    try (RedisFilters slow = server.connect(SHORT_LEASE)) {
      CacheGuard<Long> guard = slow.cacheGuard("g", longFunnel(), 100, 1e-9);
      guard.commitWindow(Duration.ofMillis(1)).begin().inserted(1L);
      server.awaitDeadlines(CATALOG, "insert:");
      there.rebuild(rows::forEach);
      assertTrue(passes(there, 1));
    }
  }

  @Test
  void registerHoldsEachRecentKeyOnceAndShedsOldOnesWithoutARebuild() throws Exception {
    here.commitWindow(Duration.ofMillis(1));
    LongStream.range(100, 400).forEach(key -> here.insert(key, () -> true));
    server.awaitDeadlines(CATALOG, "insert:");
    for (int i = 0; i < 300; i++) {
      there.insert(i % 2L, () -> true);
    }
    assertEquals(2, pendingFields().size());
  }

  @Test
  void lostFilterPassesEverythingThroughUntilARebuild() throws Exception {
    for (Runnable loss :
        List.<Runnable>of(
            () -> server.admin(Jedis::flushAll),
            () -> server.delete("bloomkit:{g:0}:live"),
            () -> server.delete(CATALOG),
            () -> redis.drop("g"))) {
      rebuildUntilArmed(here, rows);
      assertFalse(passes(there, 2));
      loss.run();
      commit(here, 1);
      assertTrue(passes(there, 1) && passes(there, 2) && there.needsRebuild());
    }
  }

  @Test
  void insertInFlightAcrossAFlushIsKept() throws Exception {
    here.commitWindow(Duration.ofMillis(1))
        .insert(
            1L,
            () -> {
              server.admin(Jedis::flushAll);
              Server.await("the report", () -> there.stats().state() == State.BULK_WRITE);
              there.rebuild(rows::forEach);
              assertTrue(passes(there, 1));
              return rows.add(1L);
            });
    rebuildUntilArmed(there, rows);
    assertTrue(passes(there, 1) && !passes(there, 2));
  }

  @Test
  void rebuildAfterALossWaitsForACheckThatIsStuck() throws Exception {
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
            assertTrue(passes(there, 1));
            return true;
          });
    }
  }

  @Test
  void insertWhoseEntryIsEvictedDuringASwitchIsKept() {
    there.rebuild(rows::forEach);
    assertFalse(passes(there, 1));
    AtomicInteger untilEviction = new AtomicInteger();
    Thread writer = Thread.currentThread();
    Consumer<Connection> evict =
        unused -> {
          if (Thread.currentThread().equals(writer) && untilEviction.decrementAndGet() == 0) {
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
  void missedInsertDisarmsTheGuardForItsCommitWindow() throws Exception {
    here.commitWindow(Duration.ofSeconds(2)).rebuild(rows::forEach);
    server.admin(jedis -> jedis.aclSetUser("default", "-evalsha", "-bitfield_ro"));
    assertTrue(here.insert(1L, () -> true) && here.delete(3L, () -> true) && passes(here, 2));
    assertEquals(State.UNREACHABLE, here.stats().state());
    server.admin(jedis -> jedis.aclSetUser("default", "+@all"));
    Server.await("the report", () -> there.stats().state() == State.BULK_WRITE);
    there.rebuild(rows::forEach);
    rows.add(1L);
    assertTrue(passes(there, 1));
    rebuildUntilArmed(there, rows);
    assertTrue(passes(there, 1) && !passes(there, 2));
  }

  @Test
  void failedLookUpDisarmsNoOtherServer() throws Exception {
    here.rebuild(rows::forEach);
    here.insert(1L, () -> true);
    server.admin(jedis -> jedis.aclSetUser("default", "-bitfield_ro"));
    assertTrue(passes(here, 2));
    server.admin(jedis -> jedis.aclSetUser("default", "+@all"));
    Server.await("the guard to recover", () -> !passes(here, 2));
  }

  @Test
  void bulkWriteThatHasCommittedDoesNotOutlastARestart() throws Exception {
    try (GuardTransaction<Long> writes = here.begin()) {
      writes.insertedUnknownKeys();
      writes.committed();
    }
    server.crash();
    Server.await("the report", () -> there.stats().state() == State.BULK_WRITE);
    rebuildUntilArmed(there, rows);
  }

  @Test
  void closedGuardIsSilentAndUndoesNoDrop() throws Exception {
    try (Wiretap tap = new Wiretap(server, Server.PATIENCE)) {
      CacheGuard<Long> closed = tap.client.cacheGuard("closed", longFunnel(), 100, 0.01);
      closed.insert(1L, () -> true);
      closed.close();
      int sent = tap.roundTrips();
      assertTrue(redis.drop("closed"));
      try (Wiretap open = new Wiretap(server, Server.PATIENCE);
          CacheGuard<Long> witness = open.client.cacheGuard("open", longFunnel(), 100, 0.01)) {
        int before = open.roundTrips();
        Server.await("four heartbeats of an open guard", () -> open.roundTrips() > before + 4);
        assertTrue(witness.needsRebuild());
      }
      assertEquals(sent, tap.roundTrips());
      assertEquals(List.of(), server.keys("*closed*"));
    }
  }

  @Test
  void transactionTakesAtMostThreeRoundTripsOnItsThreadHoweverManyItsInserts() {
    here.rebuild(rows::forEach);
    List<Long> keys = LongStream.range(0, 5000).boxed().toList();
    try (Wiretap tap = new Wiretap(server, Server.PATIENCE)) {
      CacheGuard<Long> guard = tap.client.cacheGuard("g", longFunnel(), 100, 1e-9);
      // Loads the scripts.
      commit(guard, -1);
      int before = tap.scriptTripsOfThisThread();
      try (GuardTransaction<Long> writes = guard.begin()) {
        keys.forEach(writes::queueInsert);
        writes.sendQueued();
        assertEquals(keys.size(), pendingFields().size());
        writes.committed();
      }
      assertTrue(tap.scriptTripsOfThisThread() - before <= 3);
    }
    assertEquals(List.of(), pendingFields());
    assertTrue(keys.stream().allMatch(there::mightExist));
  }

  @Test
  void loadAsyncReturnsWhileRedisIsFrozen() throws Exception {
    here.checksPerSecond(0).rebuild(List.of(1L)::forEach);
    server.signal("STOP");
    var row = here.loadAsync(1L, () -> completedFuture("row"));
    var missing = here.loadAsync(2L, () -> completedFuture("not asked"));
    assertFalse(row.isDone() || missing.isDone());
    server.signal("CONT");
    assertEquals("row", row.join());
    assertNull(missing.join());
  }

  @Test
  void bulkWriteThatWasRefusedSuspendsTheGuardAfterwards() throws Exception {
    here.rebuild(rows::forEach);
    server.admin(jedis -> jedis.aclSetUser("default", "-evalsha"));
    here.begin().insertedUnknownKeys();
    server.admin(jedis -> jedis.aclSetUser("default", "+@all"));
    Server.await("the suspension", () -> there.stats().state() == State.BULK_WRITE);
  }

  @Test
  void guardStartsWithoutRedisAndHidesNoOutcomeOfTheStore() throws Exception {
    assertTrue(
        here.commitWindow(Duration.ofMillis(1))
            .insert(
                1L,
                () -> {
                  server.kill();
                  return rows.add(1L);
                }));
    CacheGuard<Long> late =
        other.<Long>cacheGuard("g", longFunnel(), 100, 1e-9).start(rows::forEach);
    assertTrue(passes(late, 2));
    server.start();
    Server.await("the guard", () -> !passes(late, 2));
    assertTrue(passes(late, 1));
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
            for (int round = 1; !done.get() && (thread < 2 || round < 50); round++) {
              if (thread == 2) {
                guards.get(round % 2).rebuild(table::forEach);
                // A rebuild does nothing until each client has reported the last loss.
                round -= guards.get(round % 2).stats().armed() ? 0 : 1;
                if (round % 10 == 0 && guards.get(0).stats().armed()) {
                  everyTenthRebuild.run();
                }
                continue;
              }
              // Odd and even keys have one writer each, so a row stays while its writer looks.
              long key = 2L * random.nextInt(20) + thread;
              try (GuardTransaction<Long> writes = guards.get(thread).begin()) {
                if (table.remove(key)) {
                  writes.deleted(key);
                } else {
                  writes.inserted(key);
                  table.add(key);
                }
                writes.committed();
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
