package io.bloomkit.redis.internal.store;

import java.util.Arrays;
import java.util.function.ToIntFunction;

/** Gathers hashes of unknown number into batches, and runs each batch once. Not thread-safe. */
public final class HashBuffer implements AutoCloseable {
  private final KeyBatch.Operation operation;
  private final ToIntFunction<KeyBatch> runner;
  private long[] hashes = new long[16];
  private int count;
  private long tally;

  public HashBuffer(KeyBatch.Operation operation, ToIntFunction<KeyBatch> runner) {
    this.operation = operation;
    this.runner = runner;
  }

  public void add(long hash) {
    if (count == hashes.length) {
      hashes = Arrays.copyOf(hashes, 2 * count);
    }
    hashes[count++] = hash;
    if (count == KeyBatch.CAPACITY) {
      flush();
    }
  }

  public void flush() {
    KeyBatch batch = new KeyBatch(operation, hashes, count);
    // Emptied first: a batch that fails must not be sent again.
    count = 0;
    tally += runner.applyAsInt(batch);
  }

  public long tally() {
    return tally;
  }

  /** Runs the rest, so that the keys before a failing iterator or funnel are not lost. */
  @Override
  public void close() {
    flush();
  }
}
