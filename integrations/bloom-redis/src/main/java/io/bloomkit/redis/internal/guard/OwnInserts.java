package io.bloomkit.redis.internal.guard;

import static io.bloomkit.redis.internal.store.CatalogEntry.NO_EPOCH;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Knows whether Redis lacks any of this client's inserts, and until when those may commit. It keeps
 * no keys: Redis is told only that there are unknown ones, as for a bulk write. Thread-safe.
 */
final class OwnInserts {
  /** A transaction that has inserted rows, and has not ended. */
  static final class Running {
    private final long begunAt = System.nanoTime();
    private boolean unknown;
  }

  private final Duration lease;
  private final Set<Running> running = new HashSet<>();
  private Duration commitWindow = Duration.ZERO;

  /** The epoch of the entry that has taken this client's inserts, if there were any. */
  private long epoch = NO_EPOCH;

  // Until when the inserts that have ended may commit: all of them, and those that Redis lacks.
  private long endedUntil = System.nanoTime();
  private long unknownUntil = endedUntil;

  /** Whether the serving filter may lack rows, and Redis has yet to hear of that. */
  private volatile boolean untold;

  /** Counts the losses, after each of which Redis must be told anew. */
  private long losses;

  OwnInserts(Duration lease) {
    this.lease = lease;
  }

  synchronized Running begin(Duration window) {
    commitWindow = window;
    Running transaction = new Running();
    running.add(transaction);
    return transaction;
  }

  /** How long Redis keeps a running insert. That covers the window even if this client dies. */
  synchronized Duration timeToLive() {
    return commitWindow.plus(lease);
  }

  /** Notes that Redis has not got a call of this transaction. */
  synchronized void missed(Running transaction) {
    transaction.unknown = true;
    untold = true;
  }

  synchronized boolean isKnown(Running transaction) {
    return !transaction.unknown;
  }

  synchronized void end(Running transaction, Duration stayPending) {
    running.remove(transaction);
    long until = System.nanoTime() + stayPending.toNanos();
    endedUntil = Math.max(endedUntil, until);
    unknownUntil = transaction.unknown ? Math.max(unknownUntil, until) : unknownUntil;
  }

  /** Notes that Redis may have lost all inserts. Committed ones count too, as after a failover. */
  synchronized void lost() {
    running.forEach(this::missed);
    unknownUntil = endedUntil;
    untold = true;
    losses++;
  }

  /**
   * Notes the epoch that has taken an insert or, unless {@code wrote}, that a heartbeat has met.
   */
  synchronized void sawEpoch(long now, boolean wrote) {
    if (epoch != NO_EPOCH && epoch != now) {
      lost();
    }
    epoch = wrote ? now : epoch;
  }

  /** What a heartbeat has to tell Redis. */
  record Report(boolean suspend, Duration unknownKeys, long losses) {}

  synchronized Report report() {
    long now = System.nanoTime();
    for (Running transaction : running) {
      // Redis is about to forget one that has run for this long.
      if (!transaction.unknown
          && now - transaction.begunAt > commitWindow.plus(lease.dividedBy(2)).toNanos()) {
        missed(transaction);
      }
    }
    // While Redis is untold, further inserts skip it, so the end of the unknown keys is open.
    boolean open = untold || running.stream().anyMatch(transaction -> transaction.unknown);
    return new Report(
        untold, open ? timeToLive() : Duration.ofNanos(Math.max(0, unknownUntil - now)), losses);
  }

  /** Notes that the entry of this epoch has been suspended, and holds the unknown keys. */
  synchronized void told(Report report, long now) {
    untold = report.losses != losses;
    epoch = now;
  }

  boolean areUntold() {
    return untold;
  }

  synchronized boolean areRunning() {
    return !running.isEmpty();
  }
}
