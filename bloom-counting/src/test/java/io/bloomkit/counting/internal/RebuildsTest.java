package io.bloomkit.counting.internal;

import static io.bloomkit.counting.testing.CacheGuardContract.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.counting.CacheGuard.State;
import io.bloomkit.counting.internal.Rebuilder.HashScan;
import io.bloomkit.counting.testing.CacheGuardContract;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RebuildsTest {
  private static final Duration TICK = Duration.ofMillis(10);
  private static final Duration NEVER = Duration.ofDays(1);

  private final AtomicLong clock = new AtomicLong();
  private final KeyMirror mirror = new LocalMirror(0.01, clock::get);
  private final Rebuilder rebuilder = new Rebuilder(mirror, 100);
  private BackgroundRebuilds background;

  /** Its thread does not run, so the test calls each check. */
  private void prepare(Duration interval, HashScan<?> scan) {
    Lookups lookups = new Lookups(mirror, clock::get, () -> 0);
    background = new BackgroundRebuilds(rebuilder, lookups, scan, interval, TICK, clock::get);
  }

  private void start(Duration interval, HashScan<?> scan) {
    prepare(interval, scan);
    background.start();
  }

  /** Returns the number of rebuilds after a check at this time. */
  private long checkAt(long seconds) {
    clock.set(Duration.ofSeconds(seconds).toNanos());
    background.check();
    return rebuilder.rebuilds();
  }

  @AfterEach
  void stop() {
    if (background != null) {
      background.close();
    }
  }

  private void awaitRebuilds(int count) {
    await("rebuild " + count, () -> rebuilder.rebuilds() >= count);
  }

  private static void scan(int rows, LongConsumer hashes) {
    new SplittableRandom(1).longs(rows).forEach(hashes);
  }

  @Test
  void rebuildsWhenStaleLostOrFullAndNotOtherwise() {
    prepare(NEVER, hashes -> scan(50, hashes));
    assertEquals(List.of(1L, 1L), List.of(checkAt(0), checkAt(3600)));
    mirror.noteDeletes(new long[0], 10);
    assertEquals(2, checkAt(3601));
    mirror.suspend(State.NO_FILTER);
    assertEquals(3, checkAt(3602));
    mirror.newInserts(NEVER).begin(new SplittableRandom(2).longs(1000).toArray());
    assertEquals(4, checkAt(3603));
    assertTrue(mirror.status().capacity() > 500 && !mirror.status().full());
  }

  @Test
  void ageIsTheFiltersOwn() {
    prepare(Duration.ofSeconds(100), hashes -> {});
    assertEquals(1, checkAt(0));
    clock.set(Duration.ofSeconds(50).toNanos());
    rebuilder.rebuildNow(0, hashes -> {});
    assertEquals(List.of(2L, 3L), List.of(checkAt(149), checkAt(150)));
  }

  @ParameterizedTest
  @CsvSource({"1, 600", "30, 600", "100, 2000"})
  void defaultAgeIsTenMinutesOrTwentyScans(long scanSeconds, long age) {
    prepare(null, hashes -> clock.addAndGet(Duration.ofSeconds(scanSeconds).toNanos()));
    assertEquals(List.of(1L, 1L, 2L), List.of(checkAt(0), checkAt(age - 1), checkAt(age)));
  }

  @Test
  void bypassThatGoesOnCostsOneScanAMinute() {
    prepare(NEVER, hashes -> {});
    for (int second = 0; second < 180; second++) {
      mirror.suspend(State.BYPASSED);
      assertEquals(1 + second / 60, checkAt(second));
    }
  }

  @Test
  void filterThatIsFarTooSmallNeverServes() {
    List<State> duringScans = new ArrayList<>();
    prepare(
        NEVER,
        hashes -> {
          duringScans.add(mirror.status().state());
          scan(5000, hashes);
        });
    assertEquals(1, checkAt(0));
    assertEquals(List.of(State.NO_FILTER, State.NO_FILTER), duringScans);
    assertEquals(10_000, mirror.status().capacity());
  }

  @Test
  void failedScansAreReportedAndRetriedAfterPausesThatDouble() {
    prepare(
        NEVER,
        hashes -> {
          if (rebuilder.failures() < 8) {
            CacheGuardContract.timeOut();
          }
        });
    for (long ticks : new long[] {1, 2, 4, 8, 16, 32, 60, 60}) {
      assertEquals(ticks, background.check());
      assertInstanceOf(IOException.class, rebuilder.lastFailure());
    }
    assertEquals(1, background.check());
    assertNull(rebuilder.lastFailure());
  }

  @Test
  void scanThatSetsTheInterruptFlagAndThrowsIsRetried() {
    start(
        NEVER,
        hashes -> {
          if (rebuilder.failures() == 0) {
            Thread.currentThread().interrupt();
            CacheGuardContract.timeOut();
          }
        });
    awaitRebuilds(1);
  }

  @Test
  void scanThatCloseCutsShortArmsNothing() {
    CompletableFuture<Thread> scanner = new CompletableFuture<>();
    start(
        NEVER,
        hashes -> {
          scanner.complete(Thread.currentThread());
          // Swallows the interrupt, and returns as if it had read every row.
          assertThrows(InterruptedException.class, () -> new CountDownLatch(1).await());
        });
    assertTrue(scanner.join().isDaemon());
    background.close();
    await("the thread to end", () -> !scanner.join().isAlive());
    assertEquals(State.NO_FILTER, mirror.status().state());
  }

  @Test
  void requestedRebuildWaitsForTheBackgroundOne() {
    Thread requester = Thread.currentThread();
    AtomicInteger scans = new AtomicInteger();
    CompletableFuture<Void> scanning = new CompletableFuture<>();
    start(
        NEVER,
        hashes -> {
          scanning.complete(null);
          await(
              "the request", () -> scans.get() > 0 && requester.getState() == Thread.State.WAITING);
        });
    scanning.join();
    scans.incrementAndGet();
    rebuilder.rebuildNow(0, hashes -> scans.incrementAndGet());
    assertEquals(2, scans.get());
    assertEquals(2, rebuilder.rebuilds());
  }

  @Test
  void lostFilterComesBackAtItsSizeInOneScan() {
    rebuilder.rebuildNow(0, hashes -> scan(5000, hashes));
    mirror.suspend(State.NO_FILTER);
    AtomicInteger scans = new AtomicInteger();
    rebuilder.rebuildNow(0, hashes -> scan(5000 + scans.getAndIncrement(), hashes));
    assertEquals(1, scans.get());
    assertFalse(Rebuilder.isDue(mirror.status()));
  }

  @Test
  void batchThatWasLostFailsTheRebuildEvenIfTheScanSwallowsTheError() {
    AtomicInteger batches = new AtomicInteger();
    KeyMirror.Rebuild losesItsFirstBatch =
        new KeyMirror.Rebuild() {
          @Override
          public void forEachPending(PendingInserts.Visitor visitor) {}

          @Override
          public void add(long[] hashes, int length) {
            if (batches.getAndIncrement() == 0) {
              throw new IllegalArgumentException("unreachable");
            }
          }

          @Override
          public boolean commit() {
            return true;
          }

          @Override
          public void close() {}
        };
    FilterLoader loader = new FilterLoader(mirror, losesItsFirstBatch);
    assertThrows(IllegalArgumentException.class, () -> scan(10_000, loader::add));
    assertThrows(IllegalStateException.class, loader::finish);
  }
}
