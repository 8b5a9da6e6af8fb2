package io.bloomkit.internal.layout;

import io.bloomkit.internal.hash.Hashes;

/** The textbook layout: {@code probes} independent positions among {@code slots} bits. */
public record ClassicLayout(long slots, int probes) implements Layout {
  public static final int MAX_PROBES = 255;
  public static final long MAX_BITS = (long) MAX_WORDS * Long.SIZE;

  public ClassicLayout {
    Checks.inRange("bits (m)", slots, 1, MAX_BITS);
    Checks.inRange("probes (k)", probes, 1, MAX_PROBES);
  }

  private long position(long spread, int probe) {
    return Hashes.reduce(Hashes.ofLong(spread + (probe + 1) * Hashes.GOLDEN), slots);
  }

  @Override
  public int word(long spread, int probe) {
    return (int) (position(spread, probe) >>> 6);
  }

  @Override
  public long mask(long spread, int probe) {
    return 1L << position(spread, probe);
  }

  @Override
  public int words() {
    return (int) ((slots + Long.SIZE - 1) / Long.SIZE);
  }

  @Override
  public int slotsPerKey() {
    return probes;
  }

  /** The textbook (1 - e^(-kn/m))^k, which is optimistic for a filter of a few words. */
  @Override
  public double probeRate(double keys) {
    return StrictMath.pow(-StrictMath.expm1(-probes * keys / (double) slots), probes);
  }

  /**
   * An upper bound on the true rate at any size. Set bits are negatively associated, so d distinct
   * positions are all set with a chance of at most fill^d.
   */
  double probeRateBound(long keys) {
    double fill = -StrictMath.expm1((double) keys * logSlotMissChance());
    // At index d: the chance of d distinct positions so far, times fill^d.
    double[] weights = new double[probes + 1];
    weights[0] = 1;
    for (int probe = 1; probe <= probes; probe++) {
      for (int d = probe; d >= 1; d--) {
        double fresh = Math.max(0, 1 - (d - 1) / (double) slots);
        weights[d] = weights[d] * d / (double) slots + weights[d - 1] * fresh * fill;
      }
      weights[0] = 0;
    }
    double bound = 0;
    for (double weight : weights) {
      bound += weight;
    }
    return bound;
  }

  @Override
  public double logSlotMissChance() {
    return probes * StrictMath.log1p(-1.0 / (double) slots);
  }

  @Override
  public String toString() {
    return "classic (m = " + slots + ", k = " + probes + ")";
  }
}
