package io.bloomkit.interop;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Looks up a chunk of keys one probe at a time, dropping those that miss. No branch depends on a
 * load, so many cache misses are in flight at once.
 */
final class BatchLookup {
  private static final int CHUNK = 256;

  private final ProbeTable table;
  private final long[] firsts;
  private final long[] steps;
  private final int[] alive;
  private final int[] bits;

  private BatchLookup(ProbeTable table, int capacity) {
    this.table = table;
    this.firsts = new long[capacity];
    this.steps = new long[capacity];
    this.alive = new int[capacity];
    this.bits = new int[capacity];
  }

  /** Asks {@code keys} for each index in rising order, and returns the number of hits. */
  static int run(ProbeTable table, int count, IntFunction<Probes> keys, boolean[] results) {
    BatchLookup batch = new BatchLookup(table, Math.min(count, CHUNK));
    int hits = 0;
    for (int done = 0; done < count; ) {
      int size = Math.min(count - done, CHUNK);
      for (int i = 0; i < size; i++) {
        Probes probes = keys.apply(done + i);
        batch.firsts[i] = probes.first();
        batch.steps[i] = probes.step();
        batch.alive[i] = i;
      }
      int found = batch.sift(size);
      Arrays.fill(results, done, done + size, false);
      for (int i = 0; i < found; i++) {
        results[done + batch.alive[i]] = true;
      }
      hits += found;
      done += size;
    }
    return hits;
  }

  /** Leaves the keys that are present at the front of {@code alive}, and returns their number. */
  private int sift(int size) {
    VarHandle.acquireFence();
    int left = size;
    for (int round = 0; round < table.probeCount() && left > 0; round++) {
      int tested = left;
      for (int i = 0; i < tested; i++) {
        bits[i] = table.bit(firsts[alive[i]] + round * steps[alive[i]]);
      }
      left = 0;
      for (int i = 0; i < tested; i++) {
        alive[left] = alive[i];
        left += bits[i];
      }
    }
    return left;
  }
}
