package io.bloomkit.bench.lab;

import io.bloomkit.stats.Confidence;
import io.bloomkit.stats.Interval;

/*
 * Fixes each point's sample size before it is measured. A rule that stopped on the results would
 * spoil the intervals, so a short pilot on other filters finds the rough rate and is thrown away.
 */
final class Planner {
  private static final double USUAL_PRECISION = 0.05;

  /** What the usual precision may spend on the probes of one point, by the rough costs. */
  private static final double USUAL_NANOS = 1.5e8;

  static final long MIN_FILTERS = 30;
  private static final long MAX_FILTERS = 20_000;
  private static final long MAX_PILOT_KEYS = 200_000;
  private static final long MAX_PILOT_PROBES = 8_000_000;
  private static final double PILOT_ALPHA = 0.2;

  /**
   * How to measure a point.
   *
   * @param shortOfKeys whether the key source allows fewer probes than were wanted
   */
  record Plan(Point point, int filters, long probesPerFilter, boolean shortOfKeys) {
    double nanos() {
      return filters * point.nanos(probesPerFilter);
    }
  }

  private final Lab lab;
  private final Confidence confidence;

  Planner(Lab lab, Confidence confidence) {
    this.lab = lab;
    this.confidence = confidence;
  }

  /** The pilot of a point, which has no filters where even one would be slow to build. */
  Plan pilot(Point point) {
    long filters = Math.min(32, MAX_PILOT_KEYS / point.setting().firstProbe());
    double probes = Math.min((double) MAX_PILOT_PROBES, 20 / point.setting().p());
    long each = Math.min(spareKeys(point), (long) (probes / (double) Math.max(1, filters)) + 1);
    return new Plan(point, (int) filters, each, false);
  }

  Plan plan(Plan pilot) {
    Point point = pilot.point();
    double p = point.setting().p();
    double rate = pilot.filters() == 0 ? p : roughRate(pilot);
    double limit = point.claim() == Claim.AT_MOST_P ? p : rate;
    double hits = confidence.hitsForPrecision(lab.precision.orElse(USUAL_PRECISION));
    double forPrecision = hits / Math.max(rate, limit);
    if (lab.precision.isEmpty()) {
      forPrecision = Math.min(forPrecision, USUAL_NANOS / point.nanosPerKey());
    }
    double probes = Math.max(forPrecision, confidence.trialsForVerdict(rate, limit, lab.tolerance));

    // A filter's own rate has a relative variance of the order of ln(1/rate) / members.
    double members = (double) point.setting().members();
    double forVariation = 4 * hits * Math.max(1, -StrictMath.log(rate)) / members;
    // More filters also pin the variance down, so take them while probes dominate the cost.
    double cheap = probes / (50.0 * (double) point.setting().firstProbe());
    double forKeys = Math.ceil(probes / (double) spareKeys(point));
    double wanted = Math.max(Math.max(forVariation, Math.min(cheap, 1000)), forKeys);
    int filters = (int) Math.max((double) MIN_FILTERS, Math.min((double) MAX_FILTERS, wanted));
    long each = Math.min(spareKeys(point), (long) Math.ceil(probes / filters));
    return new Plan(point, filters, each, forKeys > (double) MAX_FILTERS);
  }

  /** The predicted rate, unless the pilot's hits show that the real one is higher. */
  private double roughRate(Plan pilot) {
    double hits = 0;
    double predicted = 0;
    for (int i = 1; i <= pilot.filters(); i++) {
      Point.Outcome outcome = pilot.point().trial(lab.seed, -i, pilot.probesPerFilter());
      hits += (double) outcome.hits();
      predicted += outcome.predicted() / pilot.filters();
    }
    double probes = (double) (pilot.filters() * pilot.probesPerFilter());
    return Math.max(
        predicted > 0 ? predicted : pilot.point().setting().p(),
        Interval.clopperPearson(hits, probes, PILOT_ALPHA).low());
  }

  private static long spareKeys(Point point) {
    return point.source().size() - point.setting().firstProbe();
  }
}
