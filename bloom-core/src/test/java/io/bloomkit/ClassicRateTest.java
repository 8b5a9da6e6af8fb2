package io.bloomkit;

import io.bloomkit.stats.Theory;
import io.bloomkit.testing.FixedSizeRateContract;
import net.jqwik.api.Example;
import net.jqwik.api.Tag;

class ClassicRateTest extends FixedSizeRateContract {
  @Override
  protected <T> BloomFilter<T> create(Funnel<? super T> funnel, int keys, double fpp, long seed) {
    return StandardBloomFilter.create(funnel, Shape.classic(keys, fpp), seed);
  }

  @Override
  protected double model(int keys, double fpp) {
    Shape shape = Shape.classic(keys, fpp);
    return Theory.exactRate(shape.bits(), keys, shape.bitsSetPerKey());
  }

  @Override
  @Example
  @Tag("slow")
  public void smallFiltersKeepOneInAMillion() {
    super.smallFiltersKeepOneInAMillion();
  }

  @Override
  @Example
  @Tag("slow")
  public void oneInAMillion_rejectsInflatedFilters() {
    super.oneInAMillion_rejectsInflatedFilters();
  }
}
