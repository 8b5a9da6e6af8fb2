package io.bloomkit.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.stats.Interval;
import io.bloomkit.stats.RateSample;
import io.bloomkit.stats.Verdict;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The one significance budget of all statistical tests: with fresh seeds, correct code would be
 * called wrong at most once in a thousand builds.
 */
public final class Significance {
  private static final double BUDGET = 1e-3;
  private static final int MAX_MODULES = 10;
  private static final int MAX_CHECKS_PER_MODULE = 1000;
  private static final AtomicInteger CHECKS = new AtomicInteger();

  /** A sample must rule out an error of this share. About 3,000 expected hits are sure to. */
  private static final double TOLERANCE = 0.25;

  private Significance() {}

  /** Draws one check's share of the budget. */
  public static double alpha() {
    assertTrue(CHECKS.incrementAndGet() <= MAX_CHECKS_PER_MODULE, "the budget is overdrawn");
    return BUDGET / MAX_MODULES / MAX_CHECKS_PER_MODULE;
  }

  /** Fails if the rate is above {@code limit}, or if the sample is too small to tell. */
  public static void assertAtMost(double limit, RateSample sample) {
    Interval interval = sample.interval(alpha());
    assertEquals(
        Verdict.HOLDS,
        Verdict.atMost(limit, TOLERANCE, interval),
        () -> describe(sample, interval) + " against a limit of " + limit);
  }

  /** Fails if the rate is not {@code predicted}, or if the sample is too small to tell. */
  public static void assertAgrees(double predicted, RateSample sample) {
    Interval interval = sample.interval(alpha());
    assertEquals(
        Verdict.HOLDS,
        Verdict.equalTo(predicted, TOLERANCE, interval),
        () -> describe(sample, interval) + " against a prediction of " + predicted);
  }

  /**
   * Fails if there were more events than false positives at this rate can explain. It catches a
   * fault that would cause many events, and is no evidence for the rate itself.
   */
  public static void assertExplainedByChance(double rate, long events, long trials) {
    assertTrue(
        Interval.clopperPearson((double) events, (double) trials, alpha()).low() <= rate,
        () -> events + " in " + trials + " are too many for a rate of " + rate);
  }

  static String describe(RateSample sample, Interval interval) {
    return "%s hits in %s trials of %s filters, %s,"
        .formatted(sample.hits(), sample.trials(), sample.filters(), interval);
  }
}
