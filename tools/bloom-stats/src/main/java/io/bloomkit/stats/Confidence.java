package io.bloomkit.stats;

import org.apache.commons.math3.distribution.NormalDistribution;

/** The error rate allowed to one comparison, and the sample sizes that follow from it. */
public record Confidence(double alpha) {
  /** In standard deviations: a planned verdict is reached about 99 times in 100. */
  private static final double POWER = 2.5;

  /** Refuses an alpha that is not above 0 and below 1. */
  public Confidence {
    if (!(alpha > 0 && alpha < 1)) {
      throw new IllegalArgumentException("alpha is " + alpha + ", but must be above 0 and below 1");
    }
  }

  /** Bonferroni's correction: all the intervals hold together with a chance of {@code level}. */
  public static Confidence overall(double level, int comparisons) {
    return new Confidence((1 - level) / comparisons);
  }

  /**
   * Returns the hits that make an interval reach about {@code precision} times the rate each way.
   */
  public double hitsForPrecision(double precision) {
    return Math.pow(deviations() / precision, 2);
  }

  /**
   * Returns the independent trials that {@link Verdict#atMost} needs to be decisive when the true
   * rate is {@code rate}. For a rate above the limit but within the tolerance, that may be too few.
   */
  public double trialsForVerdict(double rate, double limit, double tolerance) {
    // The square root of a Poisson count has a standard deviation of 1/2, whatever its mean.
    double roomToHold = Math.sqrt(limit * (1 + tolerance)) - Math.sqrt(Math.min(rate, limit));
    double roomToFail = Math.sqrt(rate) - Math.sqrt(limit);
    return Math.pow((deviations() + POWER) / 2 / Math.max(roomToHold, roomToFail), 2);
  }

  /** The half-width of a normal interval, in standard deviations. */
  double deviations() {
    return -new NormalDistribution(null, 0, 1).inverseCumulativeProbability(alpha / 2);
  }
}
