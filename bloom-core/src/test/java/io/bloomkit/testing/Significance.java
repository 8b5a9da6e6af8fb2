package io.bloomkit.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.stats.Interval;
import io.bloomkit.stats.RateSample;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The one significance budget of all statistical tests: with fresh seeds, correct code would fail
 * the whole build at most once in a thousand runs.
 */
public final class Significance {
  private static final double BUDGET = 1e-3;
  private static final int MAX_MODULES = 10;
  private static final int MAX_CHECKS_PER_MODULE = 1000;
  private static final AtomicInteger CHECKS = new AtomicInteger();

  private Significance() {}

  /** Draws one check's share of the budget. */
  public static double alpha() {
    assertTrue(CHECKS.incrementAndGet() <= MAX_CHECKS_PER_MODULE, "the budget is overdrawn");
    return BUDGET / MAX_MODULES / MAX_CHECKS_PER_MODULE;
  }

  /** Fails if the sample shows that the rate is above {@code limit}. */
  public static void assertAtMost(double limit, RateSample sample) {
    Interval interval = sample.interval(alpha());
    assertTrue(interval.low() <= limit, () -> describe(sample, interval) + " exceeds " + limit);
  }

  /** Fails if the sample shows that the rate is not {@code predicted}. */
  public static void assertAgrees(double predicted, RateSample sample) {
    Interval interval = sample.interval(alpha());
    assertTrue(
        interval.contains(predicted), () -> describe(sample, interval) + " is not " + predicted);
  }

  private static String describe(RateSample sample, Interval interval) {
    return "%s hits in %s probes of %s filters, %s,"
        .formatted(sample.hits(), sample.probes(), sample.filters(), interval);
  }
}
