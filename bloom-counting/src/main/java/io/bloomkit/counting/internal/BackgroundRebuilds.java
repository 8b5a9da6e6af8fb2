package io.bloomkit.counting.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.bloomkit.counting.CacheGuard.State;
import io.bloomkit.counting.internal.KeyMirror.Status;
import io.bloomkit.counting.internal.Rebuilder.HashScan;
import io.bloomkit.counting.internal.Rebuilder.Outcome;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongConsumer;

/** A daemon thread that watches a guard, and rebuilds it when that is due. */
public final class BackgroundRebuilds implements AutoCloseable {
  private static final int MAX_BACKOFF_TICKS = 60;

  private final Rebuilder rebuilder;
  private final HashScan<?> scan;
  private final Duration interval;
  private final long tickNanos;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread = new Thread(this::run, "bloomkit-cache-guard");

  // Only the thread uses these.
  private long backoffTicks = 1;
  private long filterId = KeyMirror.NO_FILTER;
  private long filterSeenAt;

  /**
   * Prepares the thread.
   *
   * @param interval the age at which a filter is replaced in any case
   * @param tick how often the guard is checked
   */
  public BackgroundRebuilds(
      Rebuilder rebuilder, HashScan<?> scan, Duration interval, Duration tick) {
    this.rebuilder = rebuilder;
    this.scan = scan;
    this.interval = interval;
    this.tickNanos = tick.toNanos();
  }

  public void start() {
    thread.setDaemon(true);
    thread.start();
  }

  private void run() {
    try {
      long pause = 0;
      while (!closed.await(pause, NANOSECONDS)) {
        long began = System.nanoTime();
        long ticks = check();
        // Resting as long as the scan took leaves the store alone at least half of the time.
        pause = Math.max(ticks * tickNanos, System.nanoTime() - began);
      }
    } catch (InterruptedException e) {
      // Only close() interrupts this thread.
    }
  }

  /** Returns the number of ticks until the next check. */
  private long check() {
    try {
      Status status = rebuilder.status();
      boolean due = isOld(status) || Rebuilder.isDue(status);
      if (due && status.state() != State.UNREACHABLE) {
        long failures = rebuilder.failures();
        Outcome outcome = rebuilder.rebuild(0, this::scanUntilClosed);
        if (outcome == Outcome.CANCELLED || rebuilder.failures() > failures) {
          return backOff();
        }
      }
      backoffTicks = 1;
      return 1;
    } catch (Exception | Error e) {
      if (closed.getCount() > 0) {
        Rebuilder.LOG.log(
            System.Logger.Level.WARNING, "A cache guard's rebuild failed, and will be retried.", e);
      }
      return backOff();
    }
  }

  private long backOff() {
    long ticks = backoffTicks;
    backoffTicks = Math.min(MAX_BACKOFF_TICKS, 2 * ticks);
    return ticks;
  }

  /** Age runs from when a filter was first seen, so any server's rebuild resets it for all. */
  private boolean isOld(Status status) {
    long now = System.nanoTime();
    if (status.filterId() != filterId) {
      filterId = status.filterId();
      filterSeenAt = now;
    }
    return Duration.ofNanos(now - filterSeenAt).compareTo(interval) >= 0;
  }

  private void scanUntilClosed(LongConsumer hashes) throws Exception {
    scan.forEachHash(
        hash -> {
          checkOpen();
          hashes.accept(hash);
        });
    // A scan that was told to stop may return as if it were complete.
    checkOpen();
  }

  private void checkOpen() {
    if (closed.getCount() == 0) {
      throw new CancellationException("The guard was closed.");
    }
  }

  /** Stops the thread, and waits a few ticks for a running scan to end. */
  @Override
  public void close() {
    closed.countDown();
    try {
      // An interrupt is the last resort, because it closes the files of an embedded database.
      NANOSECONDS.timedJoin(thread, tickNanos);
      thread.interrupt();
      NANOSECONDS.timedJoin(thread, 4 * tickNanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
