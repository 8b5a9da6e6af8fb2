package io.bloomkit.stats;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.apache.commons.math3.distribution.PoissonDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalTest {
  @ParameterizedTest
  @ValueSource(doubles = {10, 1e4, 1e9, 1e13})
  void clopperPearson_noHits_givesTheClosedFormUpperBound(double trials) {
    Interval interval = Interval.clopperPearson(0, trials, 0.05);
    assertEquals(0, interval.low());
    assertEquals(1, interval.high() / -Math.expm1(Math.log(0.025) / trials), 1e-3);
  }

  @ParameterizedTest
  @CsvSource({"5, 1e9", "700, 7e9", "700, 7e13"})
  void clopperPearson_rareHits_leavesHalfOfAlphaInEachPoissonTail(int hits, double trials) {
    Interval interval = Interval.clopperPearson(hits, trials, 0.01);
    double above = new PoissonDistribution(interval.high() * trials).cumulativeProbability(hits);
    double below = new PoissonDistribution(interval.low() * trials).cumulativeProbability(hits - 1);
    assertEquals(0.005, above, 1e-4);
    assertEquals(0.995, below, 1e-4);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.001, 0.02, 0.3, 0.5, 0.99})
  void clopperPearson_overAllOutcomes_coversAsOftenAsItClaims(double rate) {
    BinomialDistribution hits = new BinomialDistribution(200, rate);
    double coverage =
        IntStream.rangeClosed(0, 200)
            .filter(count -> Interval.clopperPearson(count, 200, 0.05).contains(rate))
            .mapToDouble(hits::probability)
            .sum();
    assertTrue(coverage >= 0.95 && coverage < 1, () -> "coverage " + coverage);
  }

  @ParameterizedTest
  @CsvSource({"0, 0, 0.05", "-1, 5, 0.05", "6, 5, 0.05", "1, 5, 0", "1, 5, 1", "NaN, 5, 0.05"})
  void clopperPearson_impossibleArguments_throws(double hits, double trials, double alpha) {
    assertThrows(
        IllegalArgumentException.class, () -> Interval.clopperPearson(hits, trials, alpha));
  }

  @Test
  void sample_ofFiltersThatAgree_hasThePlainInterval() {
    assertEquals(Interval.clopperPearson(300, 3000, 0.05), sample(100, 100, 100).interval(0.05));
  }

  @Test
  void sample_ofFiltersThatDiffer_hasAWiderInterval() {
    Interval plain = Interval.clopperPearson(300, 3000, 0.05);
    Interval wide = sample(50, 100, 150).interval(0.05);
    assertTrue(wide.low() < plain.low() && wide.high() > plain.high(), wide::toString);
  }

  @Test
  void deviation_leavesOutTheNoiseOfCounting() {
    // Every count that 10 trials can give, as often as it is likely, at rates 0.2 and 0.4.
    RateSample sample = new RateSample(10);
    for (double rate : new double[] {0.2, 0.4}) {
      BinomialDistribution counts = new BinomialDistribution(null, 10, rate);
      for (int hits = 0; hits <= 10; hits++) {
        for (long i = Math.round(100_000 * counts.probability(hits)); i > 0; i--) {
          sample.addFilter(hits);
        }
      }
    }
    assertEquals(0.1, sample.deviation(), 1e-4);
    assertEquals(0, sample(100, 100, 100).deviation());
  }

  private static RateSample sample(long... hits) {
    RateSample sample = new RateSample(1000);
    for (long each : hits) {
      sample.addFilter(each);
    }
    return sample;
  }
}
