package io.bloomkit.internal.format;

import io.bloomkit.internal.layout.Checks;

/**
 * How a chain of tables grows: each stage's capacity and rate against the last, and its ceiling.
 *
 * @param factor the multiple, or {@link #BY_SIZE}
 */
public record Growth(double factor, double tightening, long maxBytes) {
  /** As a factor: the default growth, which follows from the stages so far. */
  public static final double BY_SIZE = 0;

  public Growth {
    if (factor != BY_SIZE) {
      checkFactor(factor);
    }
    Checks.between("the tightening ratio", tightening, 0.1, 0.99);
    Checks.inRange("the memory ceiling in bytes", maxBytes, 64, Long.MAX_VALUE);
  }

  public static void checkFactor(double factor) {
    Checks.between("the growth factor", factor, 1.25, 64);
  }

  /** The default of a scalable filter, and the only growth of an expiring filter's slices. */
  public static Growth bySize(long maxBytes) {
    return new Growth(BY_SIZE, 0.85, maxBytes);
  }
}
