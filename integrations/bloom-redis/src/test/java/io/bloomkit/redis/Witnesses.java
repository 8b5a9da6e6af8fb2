package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.GuardTransaction;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Clients of one filter and one guard, which check that no acknowledged key is denied, won again or
 * hidden. One is busy throughout, some are idle until asked, and one is new each time.
 */
final class Witnesses implements AutoCloseable {
  private final Supplier<RedisFilters> connect;
  private final List<Long> acknowledged = new CopyOnWriteArrayList<>();
  private final Witness writer;
  private final Witness busy;

  /** The first call after an event is the one at risk, so each kind of call has its own client. */
  private final List<Witness> idle;

  private final CompletableFuture<?> checks;
  private volatile boolean stopped;

  private final class Witness implements AutoCloseable {
    final RedisFilters redis = connect.get();
    final SharedBloomFilter<Long> filter = redis.create("f", longFunnel(), 1000, 1e-9);
    final CacheGuard<Long> guard = redis.cacheGuard("g", longFunnel(), 1000, 1e-9);

    @Override
    public void close() {
      redis.close();
    }
  }

  Witnesses(Supplier<RedisFilters> connect) {
    this.connect = connect;
    writer = new Witness();
    writer.guard.rebuild(keys -> {});
    write(10);
    busy = new Witness();
    idle = List.of(new Witness(), new Witness(), new Witness());
    checks = CompletableFuture.runAsync(this::keepChecking, task -> new Thread(task).start());
  }

  /** Puts new keys, and inserts them as rows. */
  void write(int count) {
    for (long key : LongStream.range(0, count).map(i -> acknowledged.size() + i).toArray()) {
      assertTrue(writer.filter.put(key));
      try (GuardTransaction<Long> writes = writer.guard.begin()) {
        writes.inserted(key);
        acknowledged.add(key);
        writes.committed();
      }
    }
  }

  private long lastKey() {
    return acknowledged.size() - 1L;
  }

  private void keepChecking() {
    while (!stopped) {
      long key = lastKey();
      assertTrue(busy.guard.mightExist(key), "a row is hidden");
      try {
        assertTrue(busy.filter.mightContain(key), "a key is denied");
        assertFalse(busy.filter.put(key), "a key is won again");
      } catch (SharedFilterException e) {
        // An error is no wrong answer.
      }
    }
  }

  /** Waits until each client has heard from its sentinel where the primary is. */
  void awaitConnected() throws Exception {
    for (Witness witness : List.of(idle.get(0), idle.get(1), idle.get(2), busy, writer)) {
      Server.await(
          "the new primary",
          () -> {
            try {
              return !witness.redis.drop("none");
            } catch (SharedFilterException e) {
              return false;
            }
          });
    }
  }

  /** Every call on the filter throws this, and the guard passes everything through. */
  void assertNothingAnswers(Class<? extends SharedFilterException> error) {
    assertThrows(error, () -> idle.get(0).filter.mightContain(lastKey()));
    // A connection that was closed in the last half second fails a put with a plain error.
    assertThrows(SharedFilterException.class, () -> idle.get(1).filter.put(lastKey()));
    assertThrows(error, () -> idle.get(1).filter.put(lastKey()));
    assertTrue(idle.get(2).guard.mightExist(lastKey()) && idle.get(2).guard.mightExist(-1L));
    assertTrue(idle.get(2).guard.needsRebuild());
    try (RedisFilters fresh = connect.get()) {
      assertThrows(error, () -> fresh.create("f", longFunnel(), 1000, 1e-9).put(lastKey()));
      assertThrows(error, () -> fresh.open("f", longFunnel()).mightContain(lastKey()));
      CacheGuard<Long> guard = fresh.cacheGuard("g", longFunnel(), 1000, 1e-9);
      assertTrue(guard.mightExist(-1L) && guard.needsRebuild());
    }
  }

  void assertEverythingAnswers() throws Exception {
    try (Witness fresh = new Witness()) {
      for (Witness witness : List.of(idle.get(0), idle.get(1), idle.get(2), busy, fresh)) {
        Server.await("the guard", () -> witness.guard.stats().armed());
        assertTrue(acknowledged.stream().allMatch(witness.guard::mightExist));
        assertFalse(witness.guard.mightExist(-1L));
        BloomFilter<Long> filter = witness.filter;
        assertEquals(0, filter.putEach(acknowledged, new boolean[acknowledged.size()]));
        assertFalse(filter.mightContain(-1L));
      }
    }
  }

  /** Rebuilds both from the acknowledged keys, and checks that every client then works. */
  void repair() throws Exception {
    writer.filter.rebuild(1000, acknowledged::forEach);
    SharedGuardTest.rebuildUntilArmed(writer.guard, acknowledged);
    write(3);
    assertEverythingAnswers();
  }

  @Override
  public void close() {
    stopped = true;
    try (writer;
        busy) {
      checks.join();
    } finally {
      idle.forEach(Witness::close);
    }
  }
}
