package io.bloomkit.stats;

import java.math.BigInteger;

/** The classic filter's formulas, kept apart from the library's so that they can check it. */
public final class Theory {
  private static final double LN2 = StrictMath.log(2);
  private static final int MAX_K = 255;

  /** No double is smaller than 2 to the minus this. */
  private static final int SMALLEST_EXPONENT = 1074;

  /** Covers a double's 53 bits, and the rounding errors that a power multiplies by up to 2^63. */
  private static final int SPARE_BITS = 128;

  private Theory() {}

  /** Returns (1 - e^(-kn/m))^k, which is below {@link #exactRate}, and far below for a small m. */
  public static double textbookRate(double bitsPerKey, int k) {
    return StrictMath.pow(-StrictMath.expm1(-k / bitsPerKey), k);
  }

  /** Returns the whole k that makes {@link #textbookRate} least. */
  public static int textbookK(double bitsPerKey) {
    int below = (int) Math.min(MAX_K - 1, Math.max(1, bitsPerKey * LN2));
    return textbookRate(bitsPerKey, below) <= textbookRate(bitsPerKey, below + 1)
        ? below
        : below + 1;
  }

  /** Returns the mean rate of m bits after each of n keys has set k independent positions. */
  public static double exactRate(long m, long n, int k) {
    double[] distinct = distinctPositions(m, k);
    double[] allSet = allSet(m, n, k);
    double rate = 0;
    for (int d = 1; d < allSet.length; d++) {
      rate += distinct[d] * allSet[d];
    }
    return Math.min(1, rate);
  }

  /** Returns the k, up to 255, that makes {@link #exactRate} least. */
  public static int bestK(long m, long n) {
    // The rate falls and then rises with k, and turns no later than the textbook's does.
    int low = 1;
    int high = textbookK((double) m / (double) n);
    while (low < high) {
      int k = (low + high) / 2;
      if (exactRate(m, n, k) <= exactRate(m, n, k + 1)) {
        high = k;
      } else {
        low = k + 1;
      }
    }
    return low;
  }

  /** Returns the bits per key that a classic filter with an ideal k needs. */
  public static double textbookBits(double rate) {
    return informationBound(rate) / LN2;
  }

  /** Returns the bits per key below which no filter of any design reaches this rate. */
  public static double informationBound(double rate) {
    return -StrictMath.log(rate) / LN2;
  }

  /** At index d: the chance that a key's k positions fall on exactly d different bits. */
  private static double[] distinctPositions(long m, int k) {
    double[] chance = new double[k + 1];
    chance[0] = 1;
    for (int drawn = 1; drawn <= k; drawn++) {
      for (int d = drawn; d >= 1; d--) {
        chance[d] = (chance[d] * d + chance[d - 1] * (double) (m - d + 1)) / (double) m;
      }
      chance[0] = 0;
    }
    return chance;
  }

  /**
   * At index d: the chance that d given bits are all set. Inclusion and exclusion subtracts nearly
   * equal numbers here, so it is done in fixed point, with more digits than it can cancel.
   */
  private static double[] allSet(long m, long n, int k) {
    double leadingZeros = informationBound(textbookRate((double) m / (double) n, k));
    int bits = SPARE_BITS + k + (int) Math.min(SMALLEST_EXPONENT, leadingZeros);
    int most = (int) Math.min(m, k);
    // In round d, at index j: the chance that d given bits are set and j others are clear.
    BigInteger[] chance = new BigInteger[most + 1];
    for (int j = 0; j <= most; j++) {
      BigInteger miss = BigInteger.valueOf(m - j).shiftLeft(bits).divide(BigInteger.valueOf(m));
      chance[j] = power(miss, Math.multiplyExact(n, k), bits);
    }
    double[] allSet = new double[most + 1];
    for (int d = 1; d <= most; d++) {
      for (int j = 0; j + d <= most; j++) {
        chance[j] = chance[j].subtract(chance[j + 1]);
      }
      int dropped = Math.max(0, chance[0].bitLength() - Long.SIZE);
      double leading = chance[0].shiftRight(dropped).doubleValue();
      allSet[d] = Math.max(0, Math.scalb(leading, dropped - bits));
    }
    return allSet;
  }

  /** A power of a number that has this many bits after the point. */
  private static BigInteger power(BigInteger base, long exponent, int bits) {
    BigInteger result = BigInteger.ONE.shiftLeft(bits);
    BigInteger square = base;
    for (long rest = exponent; rest > 0; rest >>= 1) {
      if ((rest & 1) == 1) {
        result = result.multiply(square).shiftRight(bits);
      }
      square = square.multiply(square).shiftRight(bits);
    }
    return result;
  }
}
