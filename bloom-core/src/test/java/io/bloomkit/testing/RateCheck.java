package io.bloomkit.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomQuery;
import io.bloomkit.stats.Confidence;
import io.bloomkit.stats.Interval;
import io.bloomkit.stats.RateSample;
import io.bloomkit.stats.Verdict;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;

/**
 * Compares the mean rate of filters in one state with their model, from both sides. It measures
 * more filters until the sample either rules the prediction out or confines the rate to within a
 * tolerance of it. So a filter that is wrong by more than the tolerance passes no more often than
 * the significance budget allows.
 *
 * @param fpp the requested rate
 * @param model the predicted rate, given the requested one. It must not ask the filter.
 * @param keys about how many keys the builder puts
 */
public record RateCheck<T>(
    String name,
    double fpp,
    DoubleUnaryOperator model,
    KeyShape<T> shape,
    int keys,
    Builder<T> builder) {

  /** Every check must reject a filter that is built for this multiple of the requested rate. */
  public static final double INFLATION = 1.25;

  /** Below this rate, hits cost so many trials that the tolerance is wider. */
  static final double TIGHT = 1e-4;

  /** How often the growing sample may be judged. These looks share one check's significance. */
  private static final int LOOKS = 24;

  /** The rate is measured in batches, and this many trials of each filter are repeated singly. */
  private static final int COMPARED_LOOKUPS = 50_000;

  private static final double GROWTH_PER_LOOK = 1.15;

  /** Makes one filter. Several threads call it at once. */
  public interface Builder<T> {
    /** It puts keys from {@code firstKey} upwards, and checks that none is lost. */
    BloomQuery<T> build(double fpp, long seed, long firstKey);
  }

  /** Fails unless the measured rate is the predicted one, and that is at most the requested one. */
  public void assertHolds() {
    assertTrue(predicted() <= fpp, () -> "the model predicts " + predicted() + " for " + this);
    assertVerdict(Verdict.HOLDS, fpp);
  }

  /** Fails unless the same measurement finds fault with filters built for an inflated rate. */
  public void assertRejectsInflatedFilters() {
    assertTrue(isSensitiveToInflation(), () -> "inflation hardly changes the tables of " + this);
    assertVerdict(Verdict.VIOLATED, INFLATION * fpp);
  }

  /**
   * Fails unless the check notices a quarter more false positives in either kind of lookup alone.
   */
  public void assertRejectsFaultyLookups() {
    for (boolean single : new boolean[] {true, false}) {
      RateCheck<T> faulty =
          new RateCheck<>(
              name,
              fpp,
              model,
              shape,
              keys,
              (rate, seed, first) -> withFault(builder.build(rate, seed, first), single));
      String message =
          assertThrows(AssertionError.class, () -> faulty.hits(fpp, 0, COMPARED_LOOKUPS))
              .getMessage();
      assertTrue(message.contains("lookups disagree"), message);
    }
  }

  @SuppressWarnings("unchecked")
  private BloomQuery<T> withFault(BloomQuery<T> filter, boolean single) {
    SplittableRandom random = new SplittableRandom(1);
    double extra = (INFLATION - 1) * predicted();
    InvocationHandler faulty =
        (proxy, method, arguments) -> {
          Object answer = method.invoke(filter, arguments);
          if (answer instanceof Boolean found) {
            return found || (single && random.nextDouble() < extra);
          }
          int count = ((List<?>) arguments[0]).size();
          return (int) answer
              + (single ? 0 : (int) random.doubles(count).filter(x -> x < extra).count());
        };
    return (BloomQuery<T>)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {BloomQuery.class}, faulty);
  }

  public double predicted() {
    return model.applyAsDouble(fpp);
  }

  /** Tables come in whole cache lines, so a small one may be much the same for a higher rate. */
  boolean isSensitiveToInflation() {
    return model.applyAsDouble(INFLATION * fpp) > (1 + tolerance()) * predicted();
  }

  private double tolerance() {
    return predicted() < TIGHT ? 0.2 : 0.1;
  }

  private void assertVerdict(Verdict expected, double builtFor) {
    double predicted = predicted();
    double tolerance = tolerance();
    Confidence confidence = new Confidence(Significance.alpha() / LOOKS);
    // Small filters differ most and cost least, so there are more of them.
    double filters = Math.max(30, Math.min(1000, 100_000.0 / keys));
    double firstTrials = confidence.hitsForPrecision(tolerance) / predicted;
    long trials = (long) Math.max(keys / 2.0, Math.ceil(firstTrials / filters));
    RateSample sample = new RateSample(trials);
    Verdict verdict = Verdict.INCONCLUSIVE;
    for (int look = 0; look < LOOKS && verdict == Verdict.INCONCLUSIVE; look++) {
      LongStream.range(sample.filters(), (long) filters)
          .parallel()
          .map(index -> hits(builtFor, index, trials))
          .forEachOrdered(sample::addFilter);
      verdict = Verdict.equalTo(predicted, tolerance, sample.interval(confidence.alpha()));
      filters *= GROWTH_PER_LOOK;
    }
    Interval interval = sample.interval(confidence.alpha());
    assertEquals(
        expected,
        verdict,
        () -> Significance.describe(sample, interval) + " against " + predicted + " for " + this);
  }

  /** Each filter has keys of its own. Members have indexes from 0 up, and absent keys below 0. */
  private long hits(double builtFor, long index, long trials) {
    BloomQuery<T> filter = builder.build(builtFor, index, index * keys);
    long firstAbsent = -(index + 1) * trials;
    long compared = Math.min(trials, COMPARED_LOOKUPS);
    assertEquals(
        Rates.hits(filter, shape, firstAbsent, compared),
        LongStream.range(firstAbsent, firstAbsent + compared)
            .mapToObj(shape.key())
            .filter(filter::mightContain)
            .count(),
        "single and batch lookups disagree");
    return shape.equals(KeyShape.SEQUENTIAL)
        ? Rates.hitsOfLongs(filter, firstAbsent, trials)
        : Rates.hits(filter, shape, firstAbsent, trials);
  }

  @Override
  public String toString() {
    return name + ", fpp " + fpp + ", keys: " + shape;
  }
}
