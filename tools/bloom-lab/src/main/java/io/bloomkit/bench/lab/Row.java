package io.bloomkit.bench.lab;

import io.bloomkit.stats.Interval;
import io.bloomkit.stats.RateSample;
import io.bloomkit.stats.Verdict;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.special.Beta;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/** One measured point: what its independent filters showed, and the verdict on its claim. */
public final class Row {
  /**
   * What one filter showed.
   *
   * @param lost the members that tested negative
   * @param predicted the rate that theory expects, or NaN
   * @param stages NaN for a filter that reports none
   * @param acceptedRemoves the illegal removes that it carried out, or NaN if none were tried
   * @param countersFrom its counters of at least the value {@link Parameter#COUNTER}, or NaN
   */
  public record Outcome(
      long hits,
      long lost,
      double predicted,
      long bytes,
      long saturatedCounters,
      double stages,
      double acceptedRemoves,
      double countersFrom) {}

  private final Setting setting;
  private final long members;
  private final List<Outcome> outcomes;
  private final RateSample sample;
  private final Interval interval;
  private final double alpha;
  private final Claim claim;
  private final Verdict verdict;

  /**
   * Judges a point. A filter that predicts nothing is judged by the requested rate.
   *
   * @param alpha the interval's chance of missing the true rate
   * @param tolerance the relative error that a verdict of "holds" rules out
   */
  public Row(
      Setting setting,
      Claim claim,
      long members,
      long trialsPerFilter,
      List<Outcome> outcomes,
      double alpha,
      double tolerance) {
    this.setting = setting;
    this.members = members;
    this.outcomes = List.copyOf(outcomes);
    this.sample = new RateSample(trialsPerFilter);
    outcomes.forEach(outcome -> sample.addFilter(outcome.hits()));
    this.alpha = alpha;
    this.interval = trialsPerFilter == 0 ? new Interval(0, 1) : sample.interval(alpha);
    this.claim = Double.isNaN(predicted()) ? Claim.AT_MOST_P : claim;
    Verdict onRate =
        this.claim == Claim.AS_PREDICTED
            ? Verdict.equalTo(predicted(), tolerance, interval)
            : Verdict.atMost(setting.p(), tolerance, interval);
    this.verdict = falseNegatives() > 0 ? Verdict.VIOLATED : onRate;
  }

  /** Returns what was measured. */
  public Setting setting() {
    return setting;
  }

  /** Returns what each filter showed. */
  public List<Outcome> outcomes() {
    return outcomes;
  }

  /** Returns the number of filters. */
  public long filters() {
    return sample.filters();
  }

  /** Returns the number of keys that each filter must find. */
  public long members() {
    return members;
  }

  /** Returns the lookups of absent keys, in all filters together. */
  public long trials() {
    return sample.trials();
  }

  /** Returns the false positives of all filters. */
  public long hits() {
    return sample.hits();
  }

  /** Returns the members that all filters together lost. */
  public long falseNegatives() {
    return outcomes.stream().mapToLong(Outcome::lost).sum();
  }

  /** Returns the share of members that tested negative. */
  public double lostShare() {
    return mean(Outcome::lost) / (double) members;
  }

  /** Returns the mean measured false-positive rate. */
  public double rate() {
    return sample.rate();
  }

  /** Returns the measured rate of one of its filters. */
  public double rate(Outcome outcome) {
    return (double) outcome.hits() * (double) filters() / (double) trials();
  }

  /** Returns the interval for the mean rate, corrected for the number of points. */
  public Interval interval() {
    return interval;
  }

  /** Returns the interval's chance of missing the true rate. */
  public double alpha() {
    return alpha;
  }

  /** Returns the measured rate that this many percent of the filters do not exceed. */
  public double percentile(int percent) {
    return new Percentile()
        .withEstimationType(Percentile.EstimationType.R_1)
        .evaluate(outcomes.stream().mapToDouble(this::rate).toArray(), percent);
  }

  /** Returns the standard deviation of the filters' rates, less the noise of counting, or NaN. */
  public double deviation() {
    return sample.deviation();
  }

  /** Returns the rate that theory expects, or NaN. */
  public double predicted() {
    return mean(Outcome::predicted);
  }

  /** Returns a filter's mean memory. */
  public double bytes() {
    return mean(Outcome::bytes);
  }

  /** Returns the memory for each member. */
  public double bitsPerKey() {
    return bytes() * Byte.SIZE / (double) members;
  }

  /** Returns a filter's mean number of counters that are stuck at their maximum. */
  public double saturatedCounters() {
    return mean(Outcome::saturatedCounters);
  }

  /** Returns a filter's mean number of stages, or NaN if it reports none. */
  public double stages() {
    return mean(Outcome::stages);
  }

  /** Returns the illegal removes that all filters together carried out, or NaN. */
  public double acceptedRemoves() {
    return outcomes.stream().mapToDouble(Outcome::acceptedRemoves).sum();
  }

  /** Returns the members lost for each illegal remove that was carried out, or NaN. */
  public double lostPerRemove() {
    return (double) falseNegatives() / acceptedRemoves();
  }

  /**
   * Returns the share of counters that have at least the value {@link Parameter#COUNTER}, or NaN.
   */
  public double counterShare() {
    return mean(Outcome::countersFrom) / setting.get(Parameter.M);
  }

  /** Returns that share by the binomial law, for distinct keys with independent slots. */
  public double binomialShare() {
    double j = setting.get(Parameter.COUNTER);
    double increments = (double) members * setting.k();
    return Beta.regularizedBeta(1.0 / (double) setting.m(), j, Math.max(1, increments - j + 1));
  }

  /** Returns the bound of Fan and others on that share, (e n k / j m)^j. */
  public double overflowBound() {
    double j = setting.get(Parameter.COUNTER);
    return Math.min(
        1, StrictMath.pow(Math.E * (double) members * setting.k() / (j * (double) setting.m()), j));
  }

  /** Returns what the verdict is about. */
  public Claim claim() {
    return claim;
  }

  /** Returns what the measurement says about the claim. */
  public Verdict verdict() {
    return verdict;
  }

  @Override
  public String toString() {
    return "%s: %s, predicted %s, \"%s\" %s"
        .formatted(setting, interval, predicted(), claim, verdict);
  }

  private double mean(ToDoubleFunction<Outcome> figure) {
    return outcomes.stream().mapToDouble(figure).average().orElseThrow();
  }
}
