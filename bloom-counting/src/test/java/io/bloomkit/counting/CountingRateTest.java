package io.bloomkit.counting;

import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.testing.KeyShape.SEQUENTIAL;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.Funnel;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.testing.FixedSizeRateContract;
import io.bloomkit.testing.RateCheck;
import io.bloomkit.testing.Rates;
import net.jqwik.api.Example;

class CountingRateTest extends FixedSizeRateContract {
  @Override
  protected <T> CountingBloomFilter<T> create(
      Funnel<? super T> funnel, int keys, double fpp, long seed) {
    return CountingBloomFilter.create(funnel, keys, fpp, seed);
  }

  @Override
  protected double model(int keys, double fpp) {
    return Sizing.paired(Cells.COUNTERS, keys, fpp).rate(keys);
  }

  @Example
  void removedKeysLeaveNoTraceInTheRate() {
    afterLongChurn().assertHolds();
  }

  @Example
  void churn_rejectsInflatedFilters() {
    afterLongChurn().assertRejectsInflatedFilters();
  }

  /** A full filter whose keys have all been replaced, one by one, fifty times. */
  private RateCheck<Long> afterLongChurn() {
    int keys = 2000;
    int replaced = 50 * keys;
    return new RateCheck<>(
        "long churn",
        0.01,
        fpp -> model(keys, fpp),
        SEQUENTIAL,
        keys + replaced,
        (fpp, seed, first) -> {
          CountingBloomFilter<Long> filter = create(longFunnel(), keys, fpp, seed);
          filter.putEach(Rates.keys(SEQUENTIAL, first, keys));
          for (long oldest = first; oldest < first + replaced; oldest++) {
            assertTrue(filter.removeLong(oldest));
            filter.putLong(oldest + keys);
          }
          assertEquals(keys, Rates.hits(filter, SEQUENTIAL, first + replaced, keys));
          return filter;
        });
  }
}
