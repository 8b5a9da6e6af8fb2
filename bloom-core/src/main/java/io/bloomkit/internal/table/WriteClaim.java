package io.bloomkit.internal.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/*
 * Atomic writes are slow, a put needs one for each word, and most tables have one writer at a time.
 * So a writer claims the table with one atomic write, and then writes its words plainly. Writers that
 * collide switch the table for good to compare-and-set on each word, where nobody waits.
 *
 *            take                   share
 *    HELD <--------- FREE --------------------> SHARED
 *         --------->
 *           release
 *
 * SHARED is reached only from FREE, so no plain write is under way when the first atomic one begins.
 * Lookups ignore the claim.
 */

/** Says whether a table's writer may write plainly. */
public final class WriteClaim {
  public static final long FREE = 0;
  private static final long HELD = 1;
  private static final long SHARED = 2;

  /** Long enough for another thread to finish its batch, unless it has lost its processor. */
  private static final int SPINS = 2048;

  private static final long TURN_NANOS = 100_000;

  private static final VarHandle STATE = stateHandle();

  // The padding keeps the fields below off any cache line that lookups read.
  long before0;
  long before1;
  long before2;
  long before3;
  long before4;
  long before5;
  long before6;

  /**
   * A holder releases the claim by storing {@link #FREE} here in a finally block. A method call
   * could fail after a stack overflow, and a store cannot. The store is volatile, so the holder's
   * writes are visible to every thread before its put returns.
   */
  public volatile long state;

  /** Not zero once a writer wants to share, so that a busy holder cannot keep it waiting. */
  private volatile long collided;

  /** A count that only the holder changes, which costs it no atomic write. */
  long tally;

  long after0;
  long after1;
  long after2;
  long after3;
  long after4;
  long after5;
  long after6;

  private static VarHandle stateHandle() {
    try {
      return MethodHandles.lookup().findVarHandle(WriteClaim.class, "state", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("WriteClaim has no state field", e);
    }
  }

  /** Returns true if the caller now holds the claim, and false if the table is shared. */
  public boolean take() {
    if (!hasCollided() && STATE.compareAndSet(this, FREE, HELD)) {
      return true;
    }
    if (!isShared()) {
      share();
    }
    return false;
  }

  /**
   * As {@link #take}, for a batch into a small table. Threads that wrote to it at once would spend
   * their time passing it between their caches. So one that finds it busy steps aside for a moment,
   * and then waits briefly for its turn.
   */
  boolean takeInTurn() {
    if (state == HELD) {
      LockSupport.parkNanos(TURN_NANOS);
    }
    for (int spins = 0; spins < SPINS && !hasCollided(); spins++) {
      if (state == FREE && STATE.compareAndSet(this, FREE, HELD)) {
        return true;
      }
      Thread.onSpinWait();
    }
    return take();
  }

  public boolean isShared() {
    return state == SHARED;
  }

  boolean hasCollided() {
    return collided != 0;
  }

  /** Ends plain writing for good. When this returns, all plain writes are visible to the caller. */
  @SuppressWarnings("ThreadPriorityCheck") // The holder may need this processor to finish.
  void share() {
    collided = 1;
    for (int spins = 0; state != SHARED && !STATE.compareAndSet(this, FREE, SHARED); spins++) {
      if (spins < SPINS) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
    }
  }
}
