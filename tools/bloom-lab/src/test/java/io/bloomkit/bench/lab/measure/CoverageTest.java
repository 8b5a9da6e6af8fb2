package io.bloomkit.bench.lab.measure;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.Shape;
import io.bloomkit.bench.lab.KeySource;
import io.bloomkit.bench.lab.LabFilter;
import io.bloomkit.bench.lab.filters.KitFilter;
import io.bloomkit.bench.lab.keys.Keys;
import io.bloomkit.stats.Interval;
import io.bloomkit.stats.RateSample;
import io.bloomkit.stats.Theory;
import io.bloomkit.testing.Significance;
import java.util.function.LongSupplier;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.apache.commons.math3.random.RandomGenerator;
import org.apache.commons.math3.random.Well19937c;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Repeats whole measurements of a known rate, and counts the intervals that miss it. */
class CoverageTest {
  private static final double ALPHA = 0.05;
  private static final int REPEATS = 3000;
  private static final int FILTERS = (int) Planner.MIN_FILTERS;
  private static final int TRIALS = 500;

  private final RandomGenerator random = new Well19937c(0);

  private record Misses(RateSample ours, RateSample pooled) {}

  @ParameterizedTest
  @CsvSource({"1e-4, 0", "0.02, 0", "0.02, 0.3", "0.001, 0.6", "0.02, 0.6"})
  void interval_lognormalRates_coversTheMean(double mean, double relativeDeviation) {
    double sigma = Math.sqrt(Math.log1p(relativeDeviation * relativeDeviation));
    Misses misses =
        simulate(
            mean,
            () -> {
              double rate = mean * Math.exp(sigma * random.nextGaussian() - sigma * sigma / 2);
              return new BinomialDistribution(random, TRIALS, Math.min(1, rate)).sample();
            });
    Significance.assertExplainedByChance(ALPHA, misses.ours().hits(), REPEATS);
  }

  @Test
  void interval_realTinyFilters_coversTheExactRate_whereAPooledIntervalDoesNot() {
    Shape shape = Shape.classic(10, 64, 4);
    Misses misses =
        simulate(
            Theory.exactRate(64, 10, 4),
            () -> {
              Keys keys = KeySource.RANDOM.draw(random.nextLong());
              LabFilter filter = KitFilter.standard(shape, random.nextLong());
              keys.put(filter, 0, 10);
              return keys.hits(filter, 10, TRIALS);
            });
    Significance.assertExplainedByChance(ALPHA, misses.ours().hits(), REPEATS);
    assertTrue(misses.pooled().interval(Significance.alpha()).low() > ALPHA);
  }

  private static Misses simulate(double truth, LongSupplier hitsOfOneFilter) {
    long ours = 0;
    long pooled = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
      RateSample sample = new RateSample(TRIALS);
      for (int filter = 0; filter < FILTERS; filter++) {
        sample.addFilter(hitsOfOneFilter.getAsLong());
      }
      Interval plain =
          Interval.clopperPearson((double) sample.hits(), (double) sample.trials(), ALPHA);
      ours += sample.interval(ALPHA).contains(truth) ? 0 : 1;
      pooled += plain.contains(truth) ? 0 : 1;
    }
    System.out.printf(
        "Rate %.3g: %.1f%% of intervals cover it, and %.1f%% of pooled ones%n",
        truth, 100 - 100.0 * ours / REPEATS, 100 - 100.0 * pooled / REPEATS);
    return new Misses(ofRepeats(ours), ofRepeats(pooled));
  }

  private static RateSample ofRepeats(long misses) {
    RateSample sample = new RateSample(REPEATS);
    sample.addFilter(misses);
    return sample;
  }
}
