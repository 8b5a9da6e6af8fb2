package io.bloomkit.bench.lab;

import io.bloomkit.stats.Interval;
import io.bloomkit.stats.Verdict;

/**
 * One measured point. Probes, hits and false negatives are totals over its independent filters, and
 * the figures after them are means.
 *
 * @param interval for the mean rate, corrected for the number of points in the run
 * @param predicted the rate that theory expects, or NaN
 */
public record Row(
    Setting setting,
    long filters,
    long probes,
    long hits,
    long falseNegatives,
    Interval interval,
    double predicted,
    double bytes,
    double saturatedCounters,
    double stages,
    Claim claim,
    Verdict verdict) {

  /** Returns the measured false-positive rate. */
  public double rate() {
    return (double) hits / (double) probes;
  }

  /** Returns the measured rate as a multiple of the claimed one. */
  public double excess() {
    return rate() / (claim == Claim.AT_MOST_P ? setting.p() : predicted);
  }

  /** Returns the memory for each key held. */
  public double bitsPerKey() {
    return bytes * Byte.SIZE / (double) setting.members();
  }

  /** Returns the share of members that tested negative. */
  public double lostShare() {
    return (double) falseNegatives / (double) (filters * setting.members());
  }
}
