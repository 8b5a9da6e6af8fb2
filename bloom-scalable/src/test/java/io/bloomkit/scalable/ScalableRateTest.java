package io.bloomkit.scalable;

import static io.bloomkit.testing.KeyShape.SEQUENTIAL;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.testing.KeyShape;
import io.bloomkit.testing.RateCheck;
import io.bloomkit.testing.RateContract;
import io.bloomkit.testing.Rates;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;

class ScalableRateTest extends RateContract {
  private static final int MAX_KEYS = 30_000;

  /** The newest stage is full in most states, since the rate peaks there. */
  @Override
  protected Arbitrary<RateCheck<?>> states() {
    return Combinators.combine(
            logUniform(1, 3000),
            Arbitraries.of(1.25, 2.0, 4.0, 7.5),
            Arbitraries.of(0.1, 0.5, 0.85, 0.99),
            logUniform(1, 9),
            Arbitraries.of(1.0, 1.0, 1.0, 0.8, 0.1),
            logUniform(2e-3, 0.5),
            keyShapes())
        .<RateCheck<?>>as(
            (initial, factor, ratio, stages, share, fpp, shape) ->
                grown(initial.longValue(), factor, ratio, stages.intValue(), share, fpp, shape))
        .filter(check -> check.keys() <= MAX_KEYS);
  }

  @Override
  protected RateCheck<Long> full(int capacity, double fpp) {
    return grown(capacity, 2, 0.25, 2, 1, fpp, SEQUENTIAL);
  }

  @Example
  void rateIsTheModelsAfterAMillionfoldGrowthFromOneKey() {
    millionfold().assertHolds();
  }

  @Example
  void millionfoldGrowth_rejectsInflatedFilters() {
    millionfold().assertRejectsInflatedFilters();
  }

  private static RateCheck<Long> millionfold() {
    return grown(1, 16, 0.85, 6, 1, 0.01, SEQUENTIAL);
  }

  private static <T> RateCheck<T> grown(
      long initial,
      double factor,
      double ratio,
      int stages,
      double shareOfNewest,
      double fpp,
      KeyShape<T> shape) {
    long[] capacities =
        LongStream.iterate(initial, last -> (long) Math.ceil((double) last * factor))
            .limit(stages)
            .toArray();
    long unused = (long) ((1 - shareOfNewest) * (double) capacities[stages - 1]);
    long held = LongStream.of(capacities).sum() - unused;
    Scaling scaling = Scaling.defaults().withGrowthFactor(factor).withTighteningRatio(ratio);
    return new RateCheck<>(
        "%s keys from %s, growth %s, tightening %s".formatted(held, initial, factor, ratio),
        fpp,
        rate -> model(capacities, held, rate, ratio),
        shape,
        (int) Math.min(Integer.MAX_VALUE, held),
        (rate, seed, first) -> {
          ScalableBloomFilter<T> filter =
              ScalableBloomFilter.create(shape.funnel(), initial, rate, scaling.withSeed(seed));
          long next = first;
          // False positives take no room, so it takes a few more keys than the stages hold.
          for (long room; (room = held - filter.approximateElementCount()) > 0; next += room) {
            filter.putEach(Rates.keys(shape, next, (int) room));
          }
          assertEquals(stages, filter.stageCount());
          assertEquals(next - first, Rates.hits(filter, shape, first, next - first));
          return filter;
        });
  }

  /** Stage i is sized for the rate p (1 - r) r^i, and an absent key must pass all stages. */
  private static double model(long[] capacities, long held, double fpp, double ratio) {
    double passesAll = 1;
    long left = held;
    for (int i = 0; i < capacities.length; left -= capacities[i++]) {
      double rate = fpp * (1 - ratio) * Math.pow(ratio, i);
      Layout layout = Sizing.paired(Cells.BITS, (long) Math.ceil(capacities[i] / (1 - rate)), rate);
      passesAll *= 1 - layout.rate(keysSeen(layout, Math.min(left, capacities[i])));
    }
    return 1 - passesAll;
  }

  /** How many random keys a stage has seen by the time that this many were new to it. */
  private static double keysSeen(Layout layout, long fresh) {
    int steps = 32;
    double step = (double) fresh / steps;
    double seen = 0;
    for (int i = 0; i < steps; i++) {
      seen += step / (1 - layout.rate(seen + step / 2));
    }
    return seen;
  }
}
