package io.bloomkit.bench.lab;

/** The textbook's formulas, kept apart from the library's so that they can check it. */
public final class Theory {
  private static final double LN2 = StrictMath.log(2);

  private Theory() {}

  /** Returns (1 - e^(-kn/m))^k. */
  public static double classicRate(double bitsPerKey, double k) {
    return StrictMath.pow(-StrictMath.expm1(-k / bitsPerKey), k);
  }

  /** Returns the whole k that makes {@link #classicRate} least. */
  public static int bestK(double bitsPerKey) {
    int below = (int) Math.max(1, bitsPerKey * LN2);
    return classicRate(bitsPerKey, below) <= classicRate(bitsPerKey, below + 1) ? below : below + 1;
  }

  /** Returns the bits per key that a classic filter with an ideal k needs. */
  public static double textbookBits(double rate) {
    return informationBound(rate) / LN2;
  }

  /** Returns the bits per key below which no filter of any design reaches this rate. */
  public static double informationBound(double rate) {
    return -StrictMath.log(rate) / LN2;
  }
}
