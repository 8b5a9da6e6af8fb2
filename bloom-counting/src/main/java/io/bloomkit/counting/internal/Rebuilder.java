package io.bloomkit.counting.internal;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CacheGuard.State;
import io.bloomkit.counting.internal.KeyMirror.Status;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Decides when a guard needs a new filter and how large, and builds it. Thread-safe. */
public final class Rebuilder {
  static final System.Logger LOG = System.getLogger(CacheGuard.class.getName());

  /** A new filter has room for this many times its keys. */
  private static final int GROWTH = 2;

  /** A filter with room for more than this many times its keys is built again, smaller. */
  private static final int MAX_ROOM = 8;

  private static final int MAX_ESTIMATED_FILL = 4;

  /** A rebuild is due when more than one key in this many is stale. */
  private static final int KEYS_PER_STALE_KEY = 10;

  /** A scan whose keys have been hashed. */
  @FunctionalInterface
  public interface HashScan<E extends Exception> {
    void forEachHash(LongConsumer hashes) throws E;
  }

  enum Outcome {
    REBUILT,
    /** Another rebuild is running. */
    BUSY,
    /** Rows are being written whose keys the guard does not know. */
    CANCELLED,
    /** The scan had far more keys than the filter was sized for. */
    TOO_SMALL
  }

  private record Pass(Outcome outcome, long rows, long pendingKeys) {}

  private final KeyMirror mirror;
  private final Lock turn = new ReentrantLock();
  private final AtomicBoolean requested = new AtomicBoolean();
  private final LongAdder rebuilds = new LongAdder();
  private final LongAdder failures = new LongAdder();
  private volatile @Nullable Throwable lastFailure;
  private volatile long leastCapacity;
  private volatile long lastCapacity;

  /** More than the filter's keys if rows share a key. */
  private volatile long lastRows;

  public Rebuilder(KeyMirror mirror, long expectedKeys) {
    this.mirror = mirror;
    this.leastCapacity = expectedKeys;
  }

  /** Reads the mirror's status, and remembers the capacity in case the filter is lost. */
  public Status status() {
    Status status = mirror.status();
    if (status.state() == State.ARMED) {
      lastCapacity = status.capacity();
    }
    return status;
  }

  public static boolean isDue(Status status) {
    return status.state() != State.ARMED
        || status.full()
        || status.staleKeys() > status.keys() / KEYS_PER_STALE_KEY;
  }

  /** Returns the keys as a share of the capacity, up to the most that a filter can estimate. */
  public static double fill(Status status) {
    return status.capacity() == 0 ? 0 : (double) estimateKeys(status) / (double) status.capacity();
  }

  /** Far past its capacity nearly all of a filter's counters are in use, whatever the keys. */
  private static long estimateKeys(Status status) {
    return Math.min(status.keys(), MAX_ESTIMATED_FILL * status.capacity());
  }

  /**
   * Rebuilds at a user's request, after a background rebuild of this process has ended.
   *
   * @param expectedKeys the least capacity from now on, or 0 to leave that as it is
   */
  public <E extends Exception> void rebuildNow(long expectedKeys, HashScan<E> scan) throws E {
    if (requested.compareAndSet(false, true)) {
      try {
        if (rebuild(expectedKeys, scan, false) != Outcome.BUSY) {
          return;
        }
      } finally {
        requested.set(false);
      }
    }
    throw new IllegalStateException("Another rebuild of this guard is running.");
  }

  /** Its scan can be repeated, so a filter that would let most misses through never serves. */
  <E extends Exception> Outcome rebuildInBackground(HashScan<E> scan) throws E {
    return rebuild(0, scan, true);
  }

  private <E extends Exception> Outcome rebuild(
      long expectedKeys, HashScan<E> scan, boolean repeatable) throws E {
    turn.lock();
    try {
      long capacity = expectedKeys > 0 ? expectedKeys : guessCapacity();
      Pass first = build(capacity, scan, 0, repeatable ? GROWTH * capacity : Long.MAX_VALUE);
      if (first.outcome == Outcome.TOO_SMALL) {
        capacity = capacityFor(first.rows + first.pendingKeys);
        first = build(capacity, scan, (first.rows + 1) / 2, Long.MAX_VALUE);
      }
      if (first.outcome == Outcome.REBUILT) {
        leastCapacity = expectedKeys > 0 ? expectedKeys : leastCapacity;
        lastFailure = null;
        rebuilds.increment();
        resizeIfNeeded(capacity, first, scan);
      }
      return first.outcome;
    } catch (Exception | Error e) {
      noteFailure(e);
      throw e;
    } finally {
      turn.unlock();
    }
  }

  private long guessCapacity() {
    Status status = status();
    if (status.state() != State.ARMED) {
      return Math.max(leastCapacity, lastCapacity);
    }
    long keys = estimateKeys(status);
    // The stale count is only an upper bound: a delete that rolled back is in it too.
    return Math.max(lastRows, capacityFor(Math.max(keys - status.staleKeys(), keys / GROWTH)));
  }

  private long capacityFor(long keys) {
    return Math.max(leastCapacity, GROWTH * keys);
  }

  /*
   * The filter of the first pass is already serving, and is right whatever its size. So a second
   * pass that fails is no failure of the rebuild. That matters for a scan that can run only once,
   * such as one over an iterator: the second time it throws, or delivers next to nothing.
   */
  private void resizeIfNeeded(long capacity, Pass first, HashScan<?> scan) {
    long keys = first.rows + first.pendingKeys;
    lastCapacity = capacity;
    boolean tooSmall = keys > capacity && mirror.status().full();
    boolean tooLarge = capacity > Math.max(leastCapacity, MAX_ROOM * keys);
    if (!tooSmall && !tooLarge) {
      return;
    }
    try {
      if (build(capacityFor(keys), scan, (first.rows + 1) / 2, Long.MAX_VALUE).outcome
          == Outcome.REBUILT) {
        lastCapacity = capacityFor(keys);
      }
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      noteFailure(e);
      LOG.log(System.Logger.Level.WARNING, "A cache guard was rebuilt, but not resized.", e);
    }
  }

  private <E extends Exception> Pass build(
      long capacity, HashScan<E> scan, long leastRows, long mostRows) throws E {
    try (KeyMirror.Rebuild rebuild = mirror.beginRebuild(capacity)) {
      if (rebuild == null) {
        return new Pass(Outcome.BUSY, 0, 0);
      }
      FilterLoader loader = new FilterLoader(mirror, rebuild);
      if (!loader.addPending()) {
        return new Pass(Outcome.CANCELLED, 0, 0);
      }
      scan.forEachHash(loader::add);
      loader.finish();
      long rows = loader.scannedRows();
      if (rows < leastRows) {
        throw new IllegalStateException(
            "A second scan gave under half of the keys of the first. Each call of a scan must"
                + " read the store anew.");
      }
      lastRows = rows;
      if (rows > mostRows) {
        return new Pass(Outcome.TOO_SMALL, rows, loader.pendingKeys());
      }
      Outcome outcome = rebuild.commit() ? Outcome.REBUILT : Outcome.CANCELLED;
      return new Pass(outcome, rows, loader.pendingKeys());
    }
  }

  private void noteFailure(Throwable failure) {
    lastFailure = failure;
    failures.increment();
  }

  public long rebuilds() {
    return rebuilds.sum();
  }

  public long failures() {
    return failures.sum();
  }

  public @Nullable Throwable lastFailure() {
    return lastFailure;
  }
}
