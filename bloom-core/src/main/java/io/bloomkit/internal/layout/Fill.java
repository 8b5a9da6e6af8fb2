package io.bloomkit.internal.layout;

/** What follows from the number of occupied slots in a table. */
public record Fill(Layout layout, long occupied) {
  /** In binomial deviations, which overstate the real spread: a false alarm is below 1e-6. */
  private static final double DEVIATIONS = 4;

  /** The estimated number of distinct keys; {@code Long.MAX_VALUE} for a full table. */
  public long keys() {
    return Math.round(estimate());
  }

  /** The false-positive rate at this fill: 0 for an empty table and 1 for a full one. */
  public double rate() {
    if (occupied == 0) {
      return 0;
    }
    return isFull() ? 1 : layout.rate(Math.max(1, estimate()));
  }

  /**
   * Whether the table misses the rate that it was sized for, and chance does not explain that.
   * Small tables are rounded up, and keep their rate well past their capacity.
   */
  public boolean exceeds(long capacity, double fpp) {
    return exceeds(capacity) && rate() > fpp;
  }

  /** Whether the table is fuller than {@code capacity} keys can plausibly have made it. */
  public boolean exceeds(long capacity) {
    double share = -Math.expm1((double) capacity * layout.logSlotMissChance());
    double expected = share * (double) layout.slots();
    double plausible = expected + DEVIATIONS * Math.sqrt(expected * (1 - share));
    double possible = (double) capacity * layout.slotsPerKey();
    return isFull() || (double) occupied > Math.min(plausible, possible);
  }

  private boolean isFull() {
    return occupied >= layout.slots();
  }

  private double estimate() {
    if (isFull()) {
      return Double.POSITIVE_INFINITY;
    }
    return Math.log1p(-(double) occupied / (double) layout.slots()) / layout.logSlotMissChance();
  }
}
