package io.bloomkit.scalable;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The room left in a stage. A put takes its place before it writes, so a stage is never overfilled.
 * Threads lease places from a pool into stripes of their own, and so rarely share a cache line.
 */
final class Quota {
  private static final int LEASE = 256;

  /**
   * Room that is moving from the pool to a stripe is invisible to other threads, which could then
   * grow the filter too early. A small lease keeps that error small.
   */
  private static final int POOL_SHARE = 1024;

  /**
   * A batch takes at most an eighth of the pool, because it also holds places for its repeated keys
   * for a moment.
   */
  private static final int BATCH_SHARE = 8;

  private static final int MAX_STRIPES = 64;

  /** Keeps the cells on different pairs of cache lines. */
  private static final int STRIDE = 16;

  private static final int POOL = 0;

  private final long capacity;
  private final int stripes;
  private final AtomicLongArray cells;

  Quota(long capacity, long used) {
    this.capacity = capacity;
    this.stripes = Integer.highestOneBit((int) Math.min(MAX_STRIPES, capacity / LEASE / 16 + 1));
    this.cells = new AtomicLongArray(stripes * STRIDE + 1);
    cells.set(POOL, capacity - used);
  }

  /** Takes one place. On a single thread it fails exactly when the capacity is used up. */
  boolean take() {
    int own = ownCell();
    return takeFrom(own, 1) > 0 || takeElsewhere(own);
  }

  private boolean takeElsewhere(int own) {
    long leased = takeFrom(POOL, Math.min(LEASE, cells.get(POOL) / POOL_SHARE + 1));
    if (leased > 0) {
      cells.addAndGet(own, leased - 1);
      return true;
    }
    for (int stripe = 1; stripe <= stripes; stripe++) {
      if (takeFrom(stripe * STRIDE, 1) > 0) {
        return true;
      }
    }
    return false;
  }

  private long takeFrom(int cell, long wanted) {
    while (true) {
      long left = cells.get(cell);
      long taken = Math.min(left, wanted);
      if (left == 0 || cells.compareAndSet(cell, left, left - taken)) {
        return taken;
      }
    }
  }

  /** Takes places for a whole batch, unless they would be a large share of those left. */
  boolean takeMany(int places) {
    long left = cells.get(POOL);
    return left >= (long) places * BATCH_SHARE && cells.compareAndSet(POOL, left, left - places);
  }

  void giveBack(int places) {
    cells.addAndGet(ownCell(), places);
  }

  /** Exact when no put is running, and otherwise at least the number of keys written so far. */
  long used() {
    long left = 0;
    // The pool comes last, so that a lease on its way to a stripe is never seen in both.
    for (int stripe = stripes; stripe >= 0; stripe--) {
      left += cells.get(stripe * STRIDE);
    }
    return Math.max(0, capacity - left);
  }

  private int ownCell() {
    return (((int) Thread.currentThread().getId() & (stripes - 1)) + 1) * STRIDE;
  }
}
