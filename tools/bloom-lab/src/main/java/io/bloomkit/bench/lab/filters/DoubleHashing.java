package io.bloomkit.bench.lab.filters;

import io.bloomkit.bench.lab.LabFilter;
import io.bloomkit.internal.hash.Hashes;

/**
 * A classic filter that derives a key's k positions from two hashes. It predicts the rate of
 * independent positions, so that a verdict says whether the shortcut does any harm.
 */
public final class DoubleHashing implements LabFilter {
  private final long[] words;
  private final long m;
  private final int k;
  private final boolean enhanced;
  private final long seed;

  /** If {@code enhanced}, the step between positions grows by 1, 2, 3 and so on. */
  public DoubleHashing(long m, int k, boolean enhanced, long seed) {
    this.words = new long[Math.toIntExact((m + Long.SIZE - 1) / Long.SIZE)];
    this.m = m;
    this.k = k;
    this.enhanced = enhanced;
    this.seed = seed;
  }

  /** Sets the bits of a key if asked to, and returns whether they are all set. */
  private boolean visit(long key, boolean set) {
    long hash = Hashes.ofLong(key ^ seed);
    long position = Hashes.reduce(hash, m);
    long step = Hashes.reduce(Hashes.ofLong(hash + Hashes.GOLDEN), m);
    for (int i = 1; i <= k; i++) {
      int word = (int) (position / Long.SIZE);
      if (set) {
        words[word] |= 1L << position;
      } else if ((words[word] & 1L << position) == 0) {
        return false;
      }
      position = (position + step) % m;
      step += enhanced ? i : 0;
    }
    return true;
  }

  @Override
  public void put(String key) {
    putLong(KitFilter.TEXT.hash(key));
  }

  @Override
  public boolean mightContain(String key) {
    return mightContainLong(KitFilter.TEXT.hash(key));
  }

  @Override
  public void putLong(long key) {
    visit(key, true);
  }

  @Override
  public boolean mightContainLong(long key) {
    return visit(key, false);
  }

  @Override
  public long sizeInBytes() {
    return (long) words.length * Long.BYTES;
  }

  @Override
  public double predictedFpp(long keys) {
    return ExactRates.of(m, keys, k);
  }
}
