package io.bloomkit.stats;

import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/**
 * The false positives of independent filters that each had equally many trials. A trial is one
 * lookup of a key that was never put. Not thread-safe.
 */
public final class RateSample {
  private final long trialsPerFilter;
  private final SummaryStatistics hitsPerFilter = new SummaryStatistics();

  /** Starts an empty sample. */
  public RateSample(long trialsPerFilter) {
    this.trialsPerFilter = trialsPerFilter;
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

  /** Returns the trials of all filters. */
  public long trials() {
    return trialsPerFilter * filters();
  }

  /** Returns the mean measured rate. */
  public double rate() {
    return (double) hits() / (double) trials();
  }

  /**
   * Returns an interval for the mean rate over all such filters: the exact binomial interval, on a
   * sample size reduced by the variation between filters (the method of Korn and Graubard), and
   * extended upwards for skew. With one filter it describes that filter alone.
   */
  public Interval interval(double alpha) {
    double dispersion = dispersion();
    double effective = (double) trials() / Math.max(1, dispersion * fewFiltersPenalty(alpha));
    Interval interval = Interval.clopperPearson(rate() * effective, effective, alpha);
    if (dispersion <= 1) {
      return interval;
    }
    // Filters' rates have a long upper tail. A sample that misses it understates both mean and
    // variance, so the upper end allows for one more filter as bad as the worst one seen.
    double worstExcess = (hitsPerFilter.getMax() - hitsPerFilter.getMean()) * (1 - 1 / dispersion);
    double highRate = Math.min(1, rate() + worstExcess / (double) trials());
    return new Interval(
        interval.low(), Interval.clopperPearson(highRate * effective, effective, alpha).high());
  }

  /**
   * Returns the standard deviation of the filters' true rates. The noise of counting a limited
   * number of trials is taken out. NaN with one filter or one trial each.
   */
  public double deviation() {
    if (filters() < 2 || trialsPerFilter < 2) {
      return Double.NaN;
    }
    double excess = Math.max(0, dispersion() - 1);
    return Math.sqrt(excess * rate() * (1 - rate()) / (double) (trialsPerFilter - 1));
  }

  /** The variance between filters as a multiple of what chance alone gives, or 0 if unknown. */
  private double dispersion() {
    double binomialVariance = (double) trialsPerFilter * rate() * (1 - rate());
    return filters() < 2 || binomialVariance == 0
        ? 0
        : hitsPerFilter.getVariance() / binomialVariance;
  }

  /** The variance is itself estimated, which matters when there are few filters. */
  private double fewFiltersPenalty(double alpha) {
    double freedom = (double) Math.max(1, filters() - 1);
    double student = new TDistribution(null, freedom).inverseCumulativeProbability(alpha / 2);
    return Math.pow(student / new Confidence(alpha).deviations(), 2);
  }
}
