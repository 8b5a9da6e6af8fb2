package io.bloomkit.stats;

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
   * sample size reduced by the variation between filters (the method of Korn and Graubard), and
   * extended upwards for skew. With one filter it describes that filter alone.
   */
  public Interval interval(double alpha) {
    double dispersion = dispersion();
    double trials = (double) probes() / Math.max(1, dispersion * fewFiltersPenalty(alpha));
    Interval interval = Interval.clopperPearson(rate() * trials, trials, alpha);
    if (dispersion <= 1) {
      return interval;
    }
    // Filters' rates have a long upper tail. A sample that misses it understates both mean and
    // variance, so the upper end allows for one more filter as bad as the worst one seen.
    double worstExcess = (hitsPerFilter.getMax() - hitsPerFilter.getMean()) * (1 - 1 / dispersion);
    double highRate = Math.min(1, rate() + worstExcess / (double) probes());
    return new Interval(
        interval.low(), Interval.clopperPearson(highRate * trials, trials, alpha).high());
  }

  /** The variance between filters as a multiple of what chance alone gives, or 0 if unknown. */
  private double dispersion() {
    double binomialVariance = (double) probesPerFilter * rate() * (1 - rate());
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
