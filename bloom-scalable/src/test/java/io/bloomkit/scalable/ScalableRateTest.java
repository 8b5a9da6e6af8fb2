package io.bloomkit.scalable;

import static io.bloomkit.testing.KeyShape.SEQUENTIAL;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.stats.RateSample;
import io.bloomkit.testing.Golden;
import io.bloomkit.testing.KeyShape;
import io.bloomkit.testing.RateCheck;
import io.bloomkit.testing.RateContract;
import io.bloomkit.testing.Rates;
import io.bloomkit.testing.Significance;
import io.bloomkit.testing.Stored;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;

class ScalableRateTest extends RateContract {
  private static final int MAX_KEYS = 20_000;

  /** The settings of a filter, as its model needs them. A factor of 0 is the default growth. */
  private record Growth(long initial, double factor, double ratio) {
    static Growth byDefault(long initial) {
      return new Growth(initial, 0, 0.85);
    }

    Scaling scaling() {
      Scaling defaults = Scaling.defaults();
      return factor == 0 ? defaults : defaults.withGrowthFactor(factor).withTighteningRatio(ratio);
    }

    /** Stage i is sized for the rate p (1 - r) r^i. */
    List<StageModel> stages(int count, double fpp) {
      List<StageModel> stages =
          new ArrayList<>(List.of(StageModel.sized(initial, fpp * (1 - ratio))));
      for (int i = 1; i < count; i++) {
        StageModel last = stages.get(i - 1);
        double rate = fpp * (1 - ratio) * Math.pow(ratio, i);
        long capacity = (long) Math.ceil((double) last.capacity() * factor);
        stages.add(
            factor == 0
                ? StageModel.after(stages, fpp * (1 - ratio), rate)
                : StageModel.sized(capacity, rate));
      }
      return stages;
    }
  }

  /** The newest stage is full in most states, since the rate peaks there. */
  @Override
  protected Arbitrary<RateCheck<?>> states() {
    Arbitrary<Growth> growths =
        Combinators.combine(
                logUniform(1, 3000).map(Double::longValue),
                Arbitraries.of(0.0, 1.25, 2.0, 4.0, 7.5),
                Arbitraries.of(0.1, 0.5, 0.85, 0.99))
            .as(
                (n, factor, ratio) ->
                    factor == 0 ? Growth.byDefault(n) : new Growth(n, factor, ratio));
    return Combinators.combine(
            growths,
            logUniform(1, 7).map(Double::intValue),
            Arbitraries.of(1.0, 1.0, 1.0, 0.8, 0.1),
            logUniform(5e-3, 0.5),
            keyShapes())
        .<RateCheck<?>>as(ScalableRateTest::grown)
        .filter(check -> check.keys() <= MAX_KEYS);
  }

  @Override
  protected RateCheck<Long> full(int capacity, double fpp) {
    return grown(new Growth(capacity, 2, 0.25), 2, 1, fpp, SEQUENTIAL);
  }

  /** Both stages have over a million keys. */
  @Override
  protected RateCheck<Long> large() {
    return grown(Growth.byDefault(1_100_000), 2, 1, 0.01, SEQUENTIAL);
  }

  @Example
  void storedFilterOfTheEarlierGrowthKeepsItsRateAsItGrowsOn() throws IOException {
    byte[] stored = Stored.resource(getClass(), "by-size.bloom");
    RateSample sample = new RateSample(20_000);
    for (int run = 0; run < 30; run++) {
      KeyShape<String> shape = new KeyShape<>("numbered", Golden.FUNNEL, i -> "more-" + i);
      ScalableBloomFilter<String> filter = ScalableBloomFilter.readFrom(stored, Golden.FUNNEL);
      long next = run * 1_000_000L;
      while (filter.stageCount() < 6 || filter.approximateElementCount() < filter.capacity()) {
        filter.put("more-" + next++);
      }
      assertTrue(IntStream.range(0, Golden.KEYS).allMatch(i -> filter.mightContain("key-" + i)));
      sample.addFilter(Rates.hits(filter, shape, next, 20_000));
    }
    Significance.assertAtMost(0.01, sample);
  }

  @Example
  void rateIsTheModelsAfterLongGrowthFromOneKey() {
    longGrowth().assertHolds();
  }

  @Example
  void longGrowth_rejectsInflatedFilters() {
    longGrowth().assertRejectsInflatedFilters();
  }

  /** Twelve full stages hold several hundred thousand keys. */
  private static RateCheck<Long> longGrowth() {
    return grown(Growth.byDefault(1), 12, 1, 0.01, SEQUENTIAL);
  }

  private static <T> RateCheck<T> grown(
      Growth growth, int count, double shareOfNewest, double fpp, KeyShape<T> shape) {
    List<StageModel> stages = growth.stages(count, fpp);
    long unused = (long) ((1 - shareOfNewest) * (double) stages.get(count - 1).capacity());
    long held = stages.stream().mapToLong(StageModel::capacity).sum() - unused;
    return new RateCheck<>(
        held + " keys, " + growth,
        fpp,
        rate -> model(growth.stages(count, rate), held),
        shape,
        (int) Math.min(Integer.MAX_VALUE, held),
        (rate, seed, first) -> {
          ScalableBloomFilter<T> filter =
              ScalableBloomFilter.create(
                  shape.funnel(), growth.initial(), rate, growth.scaling().withSeed(seed));
          long next = first;
          // False positives take no room, so it takes a few more keys than the stages hold.
          for (long room; (room = held - filter.approximateElementCount()) > 0; next += room) {
            Rates.fill(filter, shape, next, (int) room);
          }
          // The stages of an inflated filter have other capacities.
          assertTrue(rate != fpp || count == filter.stageCount());
          return filter;
        });
  }

  /** An absent key is a hit unless every stage rules it out. */
  private static double model(List<StageModel> stages, long held) {
    double ruledOut = 1;
    long left = held;
    for (StageModel stage : stages) {
      long fresh = Math.min(left, stage.capacity());
      ruledOut *= 1 - stage.layout().rate(stage.keysSeen(fresh));
      left -= fresh;
    }
    return 1 - ruledOut;
  }
}
