package io.bloomkit.internal.table;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A chunk of hashes on its way through a table, with the scratch space for that. Making several
 * short passes over a chunk keeps many cache misses in flight.
 *
 * <p>Batches are pooled so that calls allocate nothing. Unlike a thread-local, the pool suits
 * virtual threads, pins no class loader, and lets a funnel call another filter.
 */
public final class Batch implements AutoCloseable {
  /** What a call does with each of its batches. */
  public enum Operation {
    LOOK_UP,
    /** A put whose answers nobody reads. */
    PUT,
    PUT_AND_REPORT,
    REMOVE
  }

  public static final int CAPACITY = 256;

  private static final int POOL_SLOTS = 64;

  /** Keeps the slots of different threads on different cache lines. */
  private static final int SLOT_STRIDE = 32;

  private static final AtomicReferenceArray<Batch> POOL =
      new AtomicReferenceArray<>(POOL_SLOTS * SLOT_STRIDE);

  /** The input. */
  public final long[] hashes;

  /** The output: the indexes of the hashes for which the answer is true. */
  public final int[] found;

  // Scratch for one table.
  public final long[] candidates;
  final long[] lacking;
  final int[] words;

  // Scratch for a chain of tables.
  public final int[] pending;
  final int[] answered;
  public final long[] originals;

  /** Why a put stopped before the end of the batch. It is thrown once the answers are out. */
  public @Nullable RuntimeException failure;

  /** Receives what prefetching loads, so that the compiler keeps the loads. */
  long sink;

  /**
   * Makes a batch of its own size. Those of the usual {@link #CAPACITY} come from {@link #borrow}.
   */
  public Batch(int capacity) {
    hashes = new long[capacity];
    found = new int[capacity];
    candidates = new long[capacity];
    words = new int[capacity];
    lacking = new long[capacity];
    pending = new int[capacity];
    answered = new int[capacity];
    originals = new long[capacity];
  }

  public static Batch borrow() {
    Batch pooled = POOL.getAndSet(slot(), null);
    return pooled != null ? pooled : new Batch(CAPACITY);
  }

  /** Returns the batch to the pool. */
  @Override
  public void close() {
    if (hashes.length == CAPACITY) {
      POOL.setRelease(slot(), this);
    }
  }

  private static int slot() {
    return ((int) Thread.currentThread().getId() & (POOL_SLOTS - 1)) * SLOT_STRIDE;
  }
}
