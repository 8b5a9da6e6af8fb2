package io.bloomkit.internal;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ObjIntConsumer;

/**
 * A set of hashes that is cheap to add to. Hashes are appended to one of many runs, and a run drops
 * its repeats only when it is full, through a scratch table small enough to stay in cache.
 */
public final class DistinctHashes {
  private static final int RUN_BITS = 8;
  private static final long[] EMPTY = {};

  /** Random, so that no choice of keys can crowd one run or one part of the scratch table. */
  private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

  private final long[][] runs = new long[1 << RUN_BITS][];
  private final int[] lengths = new int[1 << RUN_BITS];

  /** Each entry is 1 + the index of a kept hash, or 0. */
  private int[] scratch = {};

  public DistinctHashes() {
    Arrays.fill(runs, EMPTY);
  }

  public void add(long hash) {
    int run = (int) ((hash * multiplier) >>> -RUN_BITS);
    if (lengths[run] == runs[run].length) {
      dropRepeats(run);
      if (lengths[run] >= runs[run].length / 2) {
        runs[run] = Arrays.copyOf(runs[run], Math.max(4, 2 * runs[run].length));
      }
    }
    runs[run][lengths[run]++] = hash;
  }

  public long count() {
    long count = 0;
    for (int run = 0; run < runs.length; run++) {
      dropRepeats(run);
      count += lengths[run];
    }
    return count;
  }

  /** Passes arrays and their lengths in use, which together hold every hash. */
  public void forEachRun(ObjIntConsumer<long[]> action) {
    for (int run = 0; run < runs.length; run++) {
      action.accept(runs[run], lengths[run]);
    }
  }

  private void dropRepeats(int run) {
    long[] hashes = runs[run];
    int slots = Math.max(1, 4 * hashes.length);
    if (scratch.length < slots) {
      scratch = new int[slots];
    }
    Arrays.fill(scratch, 0, slots, 0);
    int kept = 0;
    for (int i = 0; i < lengths[run]; i++) {
      long hash = hashes[i];
      int slot = (int) Hashes.reduce((hash * multiplier) << RUN_BITS, slots);
      while (scratch[slot] != 0 && hashes[scratch[slot] - 1] != hash) {
        slot = (slot + 1) & (slots - 1);
      }
      if (scratch[slot] == 0) {
        hashes[kept++] = hash;
        scratch[slot] = kept;
      }
    }
    lengths[run] = kept;
  }
}
