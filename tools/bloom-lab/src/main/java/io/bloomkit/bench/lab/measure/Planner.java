package io.bloomkit.bench.lab.measure;

import io.bloomkit.bench.lab.Claim;
import io.bloomkit.bench.lab.Experiment;
import io.bloomkit.bench.lab.Row.Outcome;
import io.bloomkit.stats.Confidence;
import io.bloomkit.stats.Interval;
import io.bloomkit.stats.RateSample;
import java.util.List;

/**
 * Fixes each point's sample size before it is measured. A rule that stopped on the results would
 * spoil the intervals, so a short pilot on other filters finds the rough rate and is thrown away.
 */
final class Planner {
  static final long MIN_FILTERS = 30;

  /** For all points together. Each filter's outcome is kept, and is a line of filters.csv. */
  static final long MAX_FILTERS = 5_000_000;

  private static final double USUAL_PRECISION = 0.05;

  /** What the usual precision may spend on the trials of one point, by the rough costs. */
  private static final double USUAL_NANOS = 1.5e8;

  /** A point gets more filters than this only where a precision that was asked for needs them. */
  private static final long USUAL_MAX_FILTERS = 20_000;

  /** With filters enough, their differences add at most this share to the mean's variance. */
  private static final double VARIATION_ALLOWANCE = 0.25;

  /** To show single filters' rates, each needs hits enough to be measured within about 3%. */
  private static final double HITS_OF_A_SINGLE_FILTER = 1000;

  private static final long SINGLE_FILTERS = 400;
  private static final double PILOT_HITS = 20;
  private static final long MAX_PILOT_KEYS = 200_000;
  private static final long MAX_PILOT_TRIALS = 8_000_000;
  private static final double PILOT_ALPHA = 0.2;
  private static final long VARIATION_PILOT_FILTERS = 1000;

  /**
   * How to measure a point.
   *
   * @param shortOfKeys whether the key source allows fewer trials than were wanted
   */
  record Plan(Point point, long filters, long trialsEach, boolean shortOfKeys) {
    double nanos() {
      return (double) filters * point.nanos(trialsEach);
    }

    /** Returns whether an undecided verdict may be due to the number of filters. */
    boolean hasFewFilters() {
      return !point.isSizeOnly() && !shortOfKeys && filters <= SINGLE_FILTERS;
    }
  }

  private final Sampling sampling;
  private final Confidence confidence;
  private final long usualMaxFilters;

  Planner(Sampling sampling, Confidence confidence, int points) {
    this.sampling = sampling;
    this.confidence = confidence;
    this.usualMaxFilters = Math.min(USUAL_MAX_FILTERS, MAX_FILTERS / points);
  }

  /**
   * The pilot of a point, which has no filters where even one would be slow to build. Sizes need no
   * trials.
   */
  Plan pilot(Point point) {
    if (point.isSizeOnly()) {
      return new Plan(point, 1, 0, false);
    }
    long filters = Math.min(32, MAX_PILOT_KEYS / point.ranges().firstAbsent());
    double trials = Math.min((double) MAX_PILOT_TRIALS, PILOT_HITS / point.setting().p());
    return plan(point, filters, trials / (double) Math.max(1, filters), false);
  }

  Plan plan(Plan pilot) {
    if (pilot.point().isSizeOnly()) {
      return pilot;
    }
    Point point = pilot.point();
    double p = point.setting().p();
    double rate = pilot.filters() == 0 ? p : roughRate(pilot);
    double limit = point.claim() == Claim.AT_MOST_P ? p : rate;
    boolean precise = sampling.precision().isPresent();
    double hits = confidence.hitsForPrecision(sampling.precision().orElse(USUAL_PRECISION));
    double forPrecision = hits / Math.max(rate, limit);
    double trials =
        Math.max(
            confidence.trialsForVerdict(rate, limit, sampling.tolerance()),
            precise
                ? (1 + VARIATION_ALLOWANCE) * forPrecision
                : Math.min(forPrecision, USUAL_NANOS / point.nanosPerKey()));

    double forVariation = filtersForVariation(point, rate, hits);
    // More filters also pin the variance down, so take them while trials dominate the cost.
    double cheap = Math.min(1000, trials / (50.0 * (double) point.ranges().firstAbsent()));
    double forKeys = Math.ceil(trials / (double) point.absentKeys());
    double wanted = Math.max(forVariation, Math.max(cheap, forKeys));
    double filters = Math.max((double) MIN_FILTERS, Math.min((double) usualMaxFilters, wanted));
    if (precise) {
      filters = Math.max(filters, Math.min(forVariation, trials));
    }
    double leastEach = 0;
    if (point.setting().experiment() == Experiment.VARIATION) {
      filters = Math.max((double) SINGLE_FILTERS, precise ? filters : Math.min(filters, forKeys));
      leastEach = HITS_OF_A_SINGLE_FILTER / Math.max(rate, p);
    }
    double each = Math.max(leastEach, trials / Math.floor(filters));
    return plan(point, (long) filters, each, forKeys > filters);
  }

  private static Plan plan(Point point, long filters, double trialsEach, boolean shortOfKeys) {
    long possible = Math.min(point.absentKeys(), (long) Math.ceil(trialsEach));
    return new Plan(point, filters, possible, shortOfKeys);
  }

  /** The filters that it takes to keep their differences within the allowance. */
  private double filtersForVariation(Point point, double rate, double hits) {
    // A filter's own rate has a relative variance of the order of ln(1/rate) / members.
    double variance = Math.max(1, -StrictMath.log(rate)) / (double) point.ranges().members();
    double guess = hits * variance / VARIATION_ALLOWANCE;
    boolean worthAPilot =
        guess > (double) USUAL_MAX_FILTERS && hits > PILOT_HITS * (double) VARIATION_PILOT_FILTERS;
    if (!worthAPilot || sampling.precision().isEmpty()) {
      return guess;
    }
    Plan pilot = plan(point, VARIATION_PILOT_FILTERS, PILOT_HITS / rate, false);
    RateSample sample = new RateSample(pilot.trialsEach());
    measure(pilot).forEach(outcome -> sample.addFilter(outcome.hits()));
    double measured = Math.pow(sample.deviation() / sample.rate(), 2);
    return Double.isNaN(measured)
        ? guess
        : Math.max((double) USUAL_MAX_FILTERS, hits * measured / VARIATION_ALLOWANCE);
  }

  /** The predicted rate, unless the pilot's hits show that the real one is higher. */
  private double roughRate(Plan pilot) {
    List<Outcome> outcomes = measure(pilot);
    double hits = outcomes.stream().mapToDouble(Outcome::hits).sum();
    double predicted = outcomes.stream().mapToDouble(Outcome::predicted).average().orElseThrow();
    double trials = (double) (pilot.filters() * pilot.trialsEach());
    return Math.max(
        predicted > 0 ? predicted : pilot.point().setting().p(),
        Interval.clopperPearson(hits, trials, PILOT_ALPHA).low());
  }

  /** A pilot's filters have negative indexes, which keeps them apart from those that count. */
  private List<Outcome> measure(Plan pilot) {
    return pilot
        .point()
        .measure(sampling.seed(), -pilot.filters(), pilot.filters(), pilot.trialsEach());
  }
}
