package io.bloomkit.internal;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * A chunk of hashes on its way through a table, with the scratch space for that. Working in stages
 * over a chunk keeps many cache misses in flight.
 *
 * <p>Batches are pooled so that calls allocate nothing. Unlike a thread-local, the pool suits
 * virtual threads, pins no class loader, and lets a funnel call another filter.
 */
public final class Batch implements AutoCloseable {
  public static final int CAPACITY = 256;

  private static final int POOL_SLOTS = 64;

  /** Keeps the slots of different threads on different cache lines. */
  private static final int SLOT_STRIDE = 32;

  private static final AtomicReferenceArray<Batch> POOL =
      new AtomicReferenceArray<>(POOL_SLOTS * SLOT_STRIDE);

  /** The input. */
  public final long[] hashes = new long[CAPACITY];

  /** The output of a lookup: the indexes of the hashes found. */
  public final int[] found = new int[CAPACITY];

  // Scratch for one table.
  final long[] candidates = new long[CAPACITY];
  final long[] lacking = new long[CAPACITY];
  final int[] words = new int[CAPACITY];

  // Scratch for a chain of tables.
  final int[] pending = new int[CAPACITY];
  final int[] answered = new int[CAPACITY];

  /** The number of keys in the whole call, or 0 if it is unknown. */
  int total;

  final Draft draft = new Draft();

  /** Receives what prefetching loads, so that the compiler keeps the loads. */
  long sink;

  private Batch() {}

  public static Batch borrow() {
    Batch pooled = POOL.getAndSet(slot(), null);
    return pooled != null ? pooled : new Batch();
  }

  /** Completes any drafted puts, and returns the batch to the pool. */
  @Override
  public void close() {
    draft.merge();
    total = 0;
    POOL.setRelease(slot(), this);
  }

  private static int slot() {
    return ((int) Thread.currentThread().getId() & (POOL_SLOTS - 1)) * SLOT_STRIDE;
  }
}
