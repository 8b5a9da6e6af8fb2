package io.bloomkit.stats;

import org.apache.commons.math3.distribution.BetaDistribution;

/** A two-sided confidence interval for a probability. */
public record Interval(double low, double high) {
  /** The solver's default, 1e-9, is coarser than the rates measured here. */
  private static final double ACCURACY = 1e-18;

  /**
   * Returns the exact Clopper-Pearson interval, which misses the true probability at most {@code
   * alpha} of the time. The counts may be fractional, as effective sample sizes are.
   */
  public static Interval clopperPearson(double hits, double trials, double alpha) {
    if (!(trials > 0 && hits >= 0 && hits <= trials && alpha > 0 && alpha < 1)) {
      throw new IllegalArgumentException(
          "no interval for " + hits + " hits in " + trials + " trials at alpha " + alpha);
    }
    return new Interval(
        hits == 0 ? 0 : betaQuantile(hits, trials - hits + 1, alpha / 2),
        hits == trials ? 1 : betaQuantile(hits + 1, trials - hits, 1 - alpha / 2));
  }

  /** Returns whether the interval includes {@code probability}. */
  public boolean contains(double probability) {
    return low <= probability && probability <= high;
  }

  private static double betaQuantile(double a, double b, double level) {
    return new BetaDistribution(null, a, b, ACCURACY).inverseCumulativeProbability(level);
  }
}
