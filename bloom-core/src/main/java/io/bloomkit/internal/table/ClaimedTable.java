package io.bloomkit.internal.table;

import io.bloomkit.internal.layout.Layout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/*
 * Atomic writes are slow, a put needs one for each word, and most tables have one writer at a time.
 * So a writer claims the table with one atomic write to its state, and then writes its words plainly.
 *
 *                                 take               share
 *    a key's spread, KEYLESS  <---------  FREE  --------------->  SHARED
 *           or BATCH          --------->
 *                               release
 *
 * A single put ends without a fence, so its words may still be on their way when it returns. Instead,
 * its claim announces its key, and every reader first reads the state. One that sees the key itself
 * has its answer. One that sees any later state also sees the words. A batch announces nothing, and
 * ends with a fence.
 *
 * Writers that collide switch the table for good to compare-and-set on each word, where nobody waits.
 * So do readers that keep meeting single writes, since each of those takes the state's cache line from
 * them. SHARED is reached only from FREE, so no plain write is under way when the first atomic one begins.
 */
/** A table that says whether its writer may write plainly, and lets readers make up for that. */
public abstract class ClaimedTable extends Table {
  protected static final long FREE = 0;
  private static final long SHARED = 1;
  private static final long BATCH = 2;

  /** The claim of a remove, and of a put whose spread equals one of these four values. */
  protected static final long KEYLESS = 3;

  /** Long enough for another thread to finish its batch, unless it has lost its processor. */
  private static final int SPINS = 2048;

  private static final long TURN_NANOS = 100_000;

  /** Lookups that may meet a single write, since the last batch, before the table is shared. */
  static final int MAX_MEETINGS = 1000;

  private static final VarHandle STATE = stateHandle();

  /**
   * A holder that ends a batch, or fails, stores {@link #FREE} here itself. A method call could
   * fail after a stack overflow, and a store cannot.
   */
  protected volatile long state;

  /** True once sharing is wanted, so that a busy holder cannot put it off. */
  volatile boolean contended;

  /** Racing lookups may lose some of this count. */
  private int meetings;

  ClaimedTable(Layout layout, long multiplier) {
    super(layout, multiplier);
  }

  private static VarHandle stateHandle() {
    try {
      return MethodHandles.lookup().findVarHandle(ClaimedTable.class, "state", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("ClaimedTable has no state field", e);
    }
  }

  private static boolean isReserved(long spread) {
    return spread >>> 2 == 0;
  }

  private static boolean isSingleWrite(long state) {
    return state >>> 1 != 0 && state != BATCH;
  }

  /**
   * Returns true if the caller now holds the claim for one key, and false if the table is shared.
   */
  protected final boolean claim(long spread) {
    return take(isReserved(spread) ? KEYLESS : spread);
  }

  private boolean take(long claim) {
    if (!contended && STATE.compareAndSet(this, FREE, claim)) {
      return true;
    }
    share();
    return false;
  }

  protected final void endPut(long spread) {
    if (isReserved(spread)) {
      state = FREE;
    } else {
      STATE.setRelease(this, FREE);
    }
  }

  /** Needs no fence: a lookup that sees the remove late only says "maybe" for a moment longer. */
  protected final void endRemove() {
    STATE.setRelease(this, FREE);
  }

  /**
   * As {@link #claim}, for a batch.
   *
   * @param inTurn for a small table. Threads that wrote to it at once would spend their time
   *     passing it between their caches. So one that finds it busy steps aside, and then waits
   *     briefly.
   */
  final boolean claimBatch(boolean inTurn) {
    if (contended) {
      return take(BATCH);
    }
    meetings = 0;
    if (inTurn && state != FREE) {
      LockSupport.parkNanos(TURN_NANOS);
    }
    for (int spins = 0; inTurn && spins < SPINS && !contended; spins++) {
      if (state == FREE && STATE.compareAndSet(this, FREE, BATCH)) {
        return true;
      }
      Thread.onSpinWait();
    }
    return take(BATCH);
  }

  /** Ends plain writing for good. When this returns, all plain writes are visible to the caller. */
  public final void share() {
    for (int spins = 0; state != SHARED; spins++) {
      contended = true;
      if (!STATE.compareAndSet(this, FREE, SHARED)) {
        pause(spins);
      }
    }
  }

  public final boolean isShared() {
    return state == SHARED;
  }

  @Override
  public final boolean contains(long hash) {
    long seen = state;
    long spread = hash * multiplier;
    return (isSingleWrite(seen) && isAnnounced(spread, seen)) || hasSlots(spread);
  }

  private boolean isAnnounced(long spread, long seen) {
    if (++meetings >= MAX_MEETINGS && !contended) {
      contended = true;
    }
    return seen == spread && seen != KEYLESS;
  }

  @Override
  public final int findAll(Batch batch, int count) {
    return isSingleWrite(state) ? findOneByOne(batch, count) : super.findAll(batch, count);
  }

  /** A lookup for a put, which must not rely on an announcement: that put may yet fail. */
  public final boolean hasWritten(long hash) {
    awaitSingleWrite();
    return hasSlots(hash * multiplier);
  }

  /** For any other reader. When this returns, it sees all writes that had returned before. */
  protected final void awaitSingleWrite() {
    long seen = state;
    for (int spins = 0; isSingleWrite(seen) && state == seen; spins++) {
      pause(spins);
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // The holder may need this processor to finish.
  private static void pause(int spins) {
    if (spins < SPINS) {
      Thread.onSpinWait();
    } else {
      Thread.yield();
    }
  }
}
