package io.bloomkit.internal.hash;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ObjIntConsumer;

/**
 * A set of hashes that is cheap to add to. Hashes are appended to one of many buckets, and a bucket
 * drops its repeats only when it is full, through a scratch table small enough to stay in cache.
 */
public final class DistinctHashes {
  private static final int BUCKET_BITS = 8;
  private static final long[] EMPTY = {};

  /** Random, so that no choice of keys can crowd one bucket or one part of the scratch table. */
  private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

  private final long[][] buckets = new long[1 << BUCKET_BITS][];
  private final int[] lengths = new int[1 << BUCKET_BITS];

  /** Each entry is 1 + the index of a kept hash, or 0. */
  private int[] scratch = {};

  public DistinctHashes() {
    Arrays.fill(buckets, EMPTY);
  }

  public void add(long hash) {
    int bucket = (int) ((hash * multiplier) >>> -BUCKET_BITS);
    if (lengths[bucket] == buckets[bucket].length) {
      dropRepeats(bucket);
      if (lengths[bucket] >= buckets[bucket].length / 2) {
        buckets[bucket] = Arrays.copyOf(buckets[bucket], Math.max(4, 2 * buckets[bucket].length));
      }
    }
    buckets[bucket][lengths[bucket]++] = hash;
  }

  public void addAll(long[] hashes, int length) {
    for (int i = 0; i < length; i++) {
      add(hashes[i]);
    }
  }

  /** Keeps the memory, for the next hashes. */
  public void clear() {
    Arrays.fill(lengths, 0);
  }

  public long count() {
    long count = 0;
    for (int bucket = 0; bucket < buckets.length; bucket++) {
      dropRepeats(bucket);
      count += lengths[bucket];
    }
    return count;
  }

  /** Passes arrays and their lengths in use, which together hold every hash. */
  public void forEachBucket(ObjIntConsumer<long[]> action) {
    for (int bucket = 0; bucket < buckets.length; bucket++) {
      action.accept(buckets[bucket], lengths[bucket]);
    }
  }

  private void dropRepeats(int bucket) {
    long[] hashes = buckets[bucket];
    int slots = Math.max(1, 4 * hashes.length);
    if (scratch.length < slots) {
      scratch = new int[slots];
    }
    Arrays.fill(scratch, 0, slots, 0);
    int kept = 0;
    for (int i = 0; i < lengths[bucket]; i++) {
      long hash = hashes[i];
      int slot = (int) Hashes.reduce((hash * multiplier) << BUCKET_BITS, slots);
      while (scratch[slot] != 0 && hashes[scratch[slot] - 1] != hash) {
        slot = (slot + 1) & (slots - 1);
      }
      if (scratch[slot] == 0) {
        hashes[kept++] = hash;
        scratch[slot] = kept;
      }
    }
    lengths[bucket] = kept;
  }
}
