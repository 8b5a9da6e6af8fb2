package io.bloomkit.stats;

import java.util.Locale;

/**
 * What an interval says about a claim. No finite sample shows that a rate is exactly at its limit,
 * so a claim holds once the interval rules out any error above a relative tolerance.
 */
public enum Verdict {
  /** The interval agrees with the claim, and rules out an error above the tolerance. */
  HOLDS,
  /** The interval rules the claim out, however narrowly. */
  VIOLATED,
  /** The interval agrees with the claim, but also with an error above the tolerance. */
  INCONCLUSIVE;

  /** Judges the claim that the rate is at most {@code limit}. */
  public static Verdict atMost(double limit, double tolerance, Interval interval) {
    if (interval.low() > limit) {
      return VIOLATED;
    }
    return interval.high() <= limit * (1 + tolerance) ? HOLDS : INCONCLUSIVE;
  }

  /** Judges the claim that the rate is {@code predicted}. */
  public static Verdict equalTo(double predicted, double tolerance, Interval interval) {
    if (!interval.contains(predicted)) {
      return VIOLATED;
    }
    return interval.low() < predicted / (1 + tolerance)
        ? INCONCLUSIVE
        : atMost(predicted, tolerance, interval);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
