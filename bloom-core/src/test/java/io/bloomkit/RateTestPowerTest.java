package io.bloomkit;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.stats.RateSample;
import io.bloomkit.testing.KeyShape;
import io.bloomkit.testing.RateCheck;
import io.bloomkit.testing.Rates;
import io.bloomkit.testing.Significance;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The rate checks must be able to fail. Each variant's RateContract adds inflated filters. */
class RateTestPowerTest {
  private static final int KEYS = 10_000;

  @Test
  void check_rejectsAFilterThatIsBetterThanItsModel() {
    assertFails("violated", check(0.01, 0.8, RateTestPowerTest::model)::assertHolds);
  }

  @Test
  void check_rejectsAModelThatAgreesWithAnInflatedFilter() {
    assertFails("the model predicts", check(0.01, 1.25, fpp -> model(1.25 * fpp))::assertHolds);
  }

  @Test
  void check_rejectsAHashWithTooFewValues() {
    // As with plain double hashing in a tiny table, keys share all their positions too often.
    Funnel<Long> narrow = (key, into) -> into.putLong(longFunnel().hash(key) >>> 44);
    RateCheck<Long> check =
        new RateCheck<>(
            "20-bit hash",
            1e-4,
            fpp -> Shape.of(100, fpp).predictedFpp(100),
            new KeyShape<>("sequential", narrow, i -> i),
            100,
            (fpp, seed, first) ->
                Rates.fill(BloomFilter.create(narrow, 100, fpp), KeyShape.SEQUENTIAL, first, 100));
    assertFails("violated", check::assertHolds);
  }

  @Test
  void fixedSample_ofAFilterThatIsSixPercentTooSmall_fails() {
    RateSample sample = sample(9400, 200_000);
    assertFails("violated", () -> Significance.assertAtMost(0.01, sample));
    assertFails("violated", () -> Significance.assertAgrees(0.01, sample));
    assertFails(
        "too many",
        () -> Significance.assertExplainedByChance(0.01, sample.hits(), sample.trials()));
  }

  @Test
  void fixedSample_thatIsTooSmallToTell_fails() {
    RateSample sample = sample(KEYS, 3000);
    assertFails("inconclusive", () -> Significance.assertAtMost(0.01, sample));
    assertFails("inconclusive", () -> Significance.assertAgrees(model(0.01), sample));
  }

  private static double model(double fpp) {
    return Shape.of(KEYS, fpp).predictedFpp(KEYS);
  }

  private static RateCheck<Long> check(double fpp, double inflation, DoubleUnaryOperator model) {
    return new RateCheck<>(
        "inflated by " + inflation,
        fpp,
        model,
        KeyShape.SEQUENTIAL,
        KEYS,
        (rate, seed, first) ->
            Rates.fill(create(KEYS, inflation * rate, seed), KeyShape.SEQUENTIAL, first, KEYS));
  }

  private static RateSample sample(int capacity, long trials) {
    return Rates.measure(
        KeyShape.SEQUENTIAL, seed -> create(capacity, 0.01, seed), KEYS, 30, trials);
  }

  private static BloomFilter<Long> create(int capacity, double fpp, long seed) {
    return StandardBloomFilter.create(longFunnel(), Shape.of(capacity, fpp), seed);
  }

  private static void assertFails(String cause, Executable check) {
    String message = assertThrows(AssertionError.class, check).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
