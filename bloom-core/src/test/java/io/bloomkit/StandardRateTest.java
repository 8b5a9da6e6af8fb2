package io.bloomkit;

import io.bloomkit.testing.FixedSizeRateContract;
import net.jqwik.api.Example;

class StandardRateTest extends FixedSizeRateContract {
  @Override
  protected <T> BloomFilter<T> create(Funnel<? super T> funnel, int keys, double fpp, long seed) {
    return StandardBloomFilter.create(funnel, Shape.of(keys, fpp), seed);
  }

  @Override
  protected double model(int keys, double fpp) {
    return Shape.of(keys, fpp).predictedFpp(keys);
  }

  /** Unlike the other variants, this one is quick enough to do so in every build. */
  @Example
  @Override
  public void smallFiltersKeepOneInAMillion() {
    super.smallFiltersKeepOneInAMillion();
  }

  /** Eleven keys fill the smallest table there is, which a higher rate would not change. */
  @Example
  void singleCacheLineKeepsATightRate() {
    full(11, 1.25e-5).assertHolds();
  }
}
