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
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RebuildsTest {
  private static final Duration TICK = Duration.ofMillis(10);
  private static final Duration NEVER = Duration.ofDays(1);

  private final KeyMirror mirror = new LocalMirror(0.01, System::nanoTime);
  private final Rebuilder rebuilder = new Rebuilder(mirror, 100);
  private BackgroundRebuilds background;

  private void start(Duration interval, HashScan<?> scan) {
    background = new BackgroundRebuilds(rebuilder, scan, interval, TICK);
    background.start();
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
  void rebuildsWhenStaleLostOrFullAndNotOtherwise() throws InterruptedException {
    start(NEVER, hashes -> scan(50, hashes));
    awaitRebuilds(1);
    Thread.sleep(10 * TICK.toMillis());
    assertEquals(1, rebuilder.rebuilds());
    mirror.addStale(10);
    awaitRebuilds(2);
    mirror.suspend(State.NO_FILTER);
    awaitRebuilds(3);
    scan(1000, hash -> mirror.beginInsert(hash, NEVER));
    await("more room", () -> mirror.status().capacity() > 500 && !mirror.status().full());
  }

  @Test
  void rebuildsAtTheInterval() {
    long began = System.nanoTime();
    start(Duration.ofMillis(100), hashes -> {});
    awaitRebuilds(3);
    assertTrue(System.nanoTime() - began >= Duration.ofMillis(200).toNanos());
  }

  @Test
  void failedScansAreReportedAndRetriedAfterPausesThatDouble() {
    List<Long> times = new CopyOnWriteArrayList<>();
    CountDownLatch storeIsBack = new CountDownLatch(1);
    start(
        NEVER,
        hashes -> {
          times.add(System.nanoTime());
          if (times.size() <= 4) {
            CacheGuardContract.timeOut();
          }
          storeIsBack.await();
        });
    await("the fifth scan", () -> times.size() == 5);
    assertEquals(4, rebuilder.failures());
    assertInstanceOf(IOException.class, rebuilder.lastFailure());
    for (int i = 0; i < 4; i++) {
      assertTrue(times.get(i + 1) - times.get(i) >= TICK.toNanos() << i);
    }
    storeIsBack.countDown();
    awaitRebuilds(1);
    assertNull(rebuilder.lastFailure());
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
