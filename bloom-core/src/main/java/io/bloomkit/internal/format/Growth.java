package io.bloomkit.internal.format;

import io.bloomkit.internal.layout.Checks;

/**
 * How a scalable filter grows: each stage's capacity and rate against the last, and its ceiling.
 */
public record Growth(double factor, double tightening, long maxBytes) {
  public Growth {
    Checks.between("the growth factor", factor, 1.25, 64);
    Checks.between("the tightening ratio", tightening, 0.1, 0.99);
    Checks.inRange("the memory ceiling in bytes", maxBytes, 64, Long.MAX_VALUE);
  }
}
