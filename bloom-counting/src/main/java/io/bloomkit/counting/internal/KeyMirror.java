package io.bloomkit.counting.internal;

import io.bloomkit.counting.CacheGuard.State;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/*
 * The guard keeps one invariant: each row has a count of its own in the serving filter, which is
 * taken away at most once. A count too many only leaves a false positive.
 *
 * An insert first becomes pending and then looks for filters to count in. A rebuild first opens its
 * filter to inserts, then reads the pending ones, and then scans. One of the two sees the other, so
 * a row reaches the new filter through its insert, as a pending insert, or through the scan.
 */

/**
 * The storage of a cache guard, in this JVM or on a server that several guards share. It holds the
 * serving filter, a filter that is being built, the pending inserts and the count of stale keys.
 * What to store, and when, is the guard's decision. Keys arrive as their funnel's hashes.
 *
 * <p>Every method is thread-safe. When the storage is unreachable, only {@link #beginRebuild} and
 * the methods of a {@link Rebuild} throw.
 */
public interface KeyMirror {
  /** Never the id of a filter. */
  long NO_FILTER = 0;

  /**
   * Stands for the unknown keys of a bulk write. To count it is to {@link #suspend} for {@link
   * State#BULK_WRITE}. Otherwise it is a pending insert like any other.
   */
  long UNKNOWN_KEYS = 0x6b1d_93c4_57e8_a02fL;

  long NO_BYPASS = 0;

  /** For this long, a query may still see a deleted row, from a snapshot or a replica. */
  Duration DELETE_LAG = Duration.ofSeconds(10);

  /** The outcome of a lookup. */
  enum Answer {
    ABSENT,
    MAYBE,
    /** There is no filter to ask, or it cannot be reached or trusted. */
    NOT_READY
  }

  /** The outcome of {@link #uncount}. */
  enum Removal {
    DONE,
    /** The filter was serving, and ruled out one of the keys. */
    KEY_WAS_ABSENT,
    /** The filter no longer serves or could not be reached, so keys may still be counted. */
    SKIPPED
  }

  /**
   * The serving filter. All figures are 0 unless the state is {@link State#ARMED}.
   *
   * @param keys an estimate of its distinct keys, or {@code Long.MAX_VALUE} if no counter is zero
   * @param full whether it is over its capacity, by more than the estimate's error
   * @param staleKeys the stale keys of {@link #noteDeletes} since its rebuild began
   * @param age the time since its rebuild began
   * @param buildTime how long that rebuild took
   */
  record Status(
      State state,
      long filterId,
      long capacity,
      long keys,
      boolean full,
      long staleKeys,
      Duration age,
      Duration buildTime) {
    public static Status unarmed(State reason) {
      return new Status(reason, NO_FILTER, 0, 0, false, 0, Duration.ZERO, Duration.ZERO);
    }
  }

  /** The inserts of one transaction. One thread at a time may call it. */
  interface Inserts {
    /** Makes them pending, and then counts them in the serving filter and in one being built. */
    void begin(long[] hashes);

    /**
     * Ends them.
     *
     * @param hashes all that were begun, in that order
     * @param stayPending for how much longer: zero if they are known to have committed
     */
    void end(long[] hashes, Duration stayPending);
  }

  /** A filter that is being built. */
  interface Rebuild extends AutoCloseable {
    /** Passes on the pending inserts of every guard on this storage. A hash may come twice. */
    void forEachPending(PendingInserts.Visitor visitor);

    /** Counts the first {@code length} hashes. Several threads may call it at once. */
    void add(long[] hashes, int length);

    /** Makes this the serving filter, atomically. Returns false if a suspension cancelled it. */
    boolean commit();

    /** Lets the next rebuild begin, and discards the filter unless it was committed. */
    @Override
    void close();
  }

  Answer lookUp(long hash);

  /**
   * Identifies the last suspension for {@link State#BYPASSED} before the serving filter was built,
   * or gives {@link #NO_BYPASS}. It must be as cheap as reading a field.
   */
  long lastBypass();

  /** The window is how long the inserts stay pending if this process dies before they end. */
  Inserts newInserts(Duration window);

  /**
   * Returns the id of a filter that is serving or has served, or {@link #NO_FILTER}. An id is never
   * used again, so one that is out of date only leaves stale keys.
   */
  long servingId();

  /** Takes one count from each hash, at most once, and only in that filter while it serves. */
  Removal uncount(long filterId, long[] hashes);

  /**
   * Remembers keys whose rows may be gone, before they are uncounted.
   *
   * @param staleKeys how many keys will stay counted although their rows may be gone
   */
  void noteDeletes(long[] hashes, long staleKeys);

  /** Whether any guard on this storage has noted the key within {@link #DELETE_LAG}. */
  boolean wasJustDeleted(long hash);

  /**
   * Discards the serving filter and cancels a running rebuild. Until a later rebuild commits, the
   * status gives this reason.
   */
  void suspend(State reason);

  /**
   * Starts an empty filter, which counts every insert that begins from now on.
   *
   * @return null if another rebuild is running, in any process
   */
  @Nullable Rebuild beginRebuild(long capacity);

  /** Must be cheap enough to call every second. */
  Status status();

  /** Runs the calls of a caller that must not be blocked. */
  default Executor executor() {
    return Runnable::run;
  }

  /** Says whether the guard is open. A closed one must work, but cause no traffic while idle. */
  default void setOpen(boolean open) {}
}
