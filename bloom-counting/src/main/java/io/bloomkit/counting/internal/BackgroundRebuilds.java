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
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A daemon thread that watches a guard, and rebuilds it when that is due. */
public final class BackgroundRebuilds implements AutoCloseable {
  private static final int MAX_BACKOFF_TICKS = 60;
  private static final Duration DEFAULT_INTERVAL = Duration.ofMinutes(10);

  /** Scans that only age or a bypass call for are this many scan times apart: 5% of the time. */
  private static final int SCAN_SPACING = 20;

  private final Rebuilder rebuilder;
  private final Lookups lookups;
  private final HashScan<?> scan;
  private final @Nullable Duration interval;
  private final long tickNanos;
  private final LongSupplier nanoClock;
  private final long startedAt;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread = new Thread(this::run, "bloomkit-cache-guard");

  // Only the thread uses these.
  private long backoffTicks = 1;
  private long bypassRebuildAt;
  private boolean scannedSinceStart;

  /**
   * Prepares the thread.
   *
   * @param interval the age at which a filter is replaced in any case, or null for the default
   * @param tick how often the guard is checked
   */
  public BackgroundRebuilds(
      Rebuilder rebuilder,
      Lookups lookups,
      HashScan<?> scan,
      @Nullable Duration interval,
      Duration tick,
      LongSupplier nanoClock) {
    this.rebuilder = rebuilder;
    this.lookups = lookups;
    this.scan = scan;
    this.interval = interval;
    this.tickNanos = tick.toNanos();
    this.nanoClock = nanoClock;
    this.startedAt = nanoClock.getAsLong();
    this.bypassRebuildAt = startedAt;
  }

  public void start() {
    thread.setDaemon(true);
    thread.start();
  }

  private void run() {
    while (closed.getCount() > 0) {
      long began = System.nanoTime();
      long ticks = check();
      // A scan may have set the flag, and only close() may end this thread.
      Thread.interrupted();
      try {
        // Resting as long as the scan took leaves the store alone at least half of the time.
        closed.await(Math.max(ticks * tickNanos, System.nanoTime() - began), NANOSECONDS);
      } catch (InterruptedException e) {
        // The loop's condition decides.
      }
    }
  }

  /** Rebuilds if that is due, and returns the number of ticks until the next check. */
  long check() {
    try {
      Status status = rebuilder.status();
      // Lets a probation begin even if no look-up comes.
      State unused = lookups.state(status.state());
      if (isDue(status) && !rebuild(status)) {
        return backOff();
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

  private boolean isDue(Status status) {
    long now = nanoClock.getAsLong();
    scannedSinceStart |=
        status.state() == State.ARMED
            && status.age().compareTo(Duration.ofNanos(now - startedAt)) < 0;
    return switch (status.state()) {
      case UNREACHABLE -> false;
      case BYPASSED -> now - bypassRebuildAt >= 0;
      // A filter from before the start may lack the rows of a migration.
      default ->
          Rebuilder.isDue(status)
              || !scannedSinceStart
              || status.age().compareTo(maxAge(status.buildTime())) >= 0;
    };
  }

  private Duration maxAge(Duration buildTime) {
    return interval != null ? interval : spacing(DEFAULT_INTERVAL, buildTime);
  }

  private static Duration spacing(Duration least, Duration buildTime) {
    Duration stretched = buildTime.multipliedBy(SCAN_SPACING);
    return stretched.compareTo(least) > 0 ? stretched : least;
  }

  /** Returns false if the next try should wait longer than usual. */
  private boolean rebuild(Status status) throws Exception {
    long began = nanoClock.getAsLong();
    long failures = rebuilder.failures();
    Outcome outcome = rebuilder.rebuildInBackground(this::scanUntilClosed);
    scannedSinceStart |= outcome == Outcome.REBUILT;
    if (outcome == Outcome.REBUILT && status.state() == State.BYPASSED) {
      // A writer that goes on bypassing the guard must not keep it scanning.
      Duration took = Duration.ofNanos(nanoClock.getAsLong() - began);
      bypassRebuildAt = began + spacing(Lookups.PROBATION, took).toNanos();
    }
    return outcome != Outcome.CANCELLED && rebuilder.failures() == failures;
  }

  private long backOff() {
    long ticks = backoffTicks;
    backoffTicks = Math.min(MAX_BACKOFF_TICKS, 2 * ticks);
    return ticks;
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
