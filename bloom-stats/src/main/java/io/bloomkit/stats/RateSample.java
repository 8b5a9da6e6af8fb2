package io.bloomkit.stats;

import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/** The false positives of independent filters, each probed equally often. Not thread-safe. */
public final class RateSample {
  private final long probesPerFilter;
  private final SummaryStatistics hitsPerFilter = new SummaryStatistics();

  /** Starts an empty sample. */
  public RateSample(long probesPerFilter) {
    this.probesPerFilter = probesPerFilter;
  }

  /** Records one filter's false positives. */
  public void addFilter(long hits) {
    hitsPerFilter.addValue((double) hits);
  }

  /** Returns the number of filters recorded. */
  public long filters() {
    return hitsPerFilter.getN();
  }

  /** Returns the false positives of all filters. */
  public long hits() {
    return (long) hitsPerFilter.getSum();
  }

  /** Returns the probes of all filters. */
  public long probes() {
    return probesPerFilter * filters();
  }

  /** Returns the mean measured rate. */
  public double rate() {
    return (double) hits() / (double) probes();
  }

  /**
   * Returns an interval for the mean rate over all such filters: the exact binomial interval, on a
   * sample size reduced by the variation between filters (the method of Korn and Graubard). With
   * one filter it describes that filter alone.
   */
  public Interval interval(double alpha) {
    double trials = (double) probes() / designEffect(alpha);
    return Interval.clopperPearson(rate() * trials, trials, alpha);
  }

  /** How many probes are worth one independent trial. Never below 1. */
  private double designEffect(double alpha) {
    double binomialVariance = (double) probesPerFilter * rate() * (1 - rate());
    if (filters() < 2 || binomialVariance == 0) {
      return 1;
    }
    // The variance is itself estimated, which matters when there are few filters.
    double student =
        new TDistribution(null, (double) (filters() - 1)).inverseCumulativeProbability(alpha / 2);
    double normal = new NormalDistribution(null, 0, 1).inverseCumulativeProbability(alpha / 2);
    return Math.max(
        1, hitsPerFilter.getVariance() / binomialVariance * Math.pow(student / normal, 2));
  }
}
