package io.bloomkit;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.testing.BloomFilterContract;
import net.jqwik.api.Example;

class ClassicFilterTest extends BloomFilterContract {
  @Override
  protected <T> HashedFilter<T> create(Funnel<? super T> funnel, long keys, double fpp, long seed) {
    return StandardBloomFilter.create(funnel, Shape.classic(keys, fpp), seed);
  }

  @Override
  protected boolean hasOneWinner() {
    return true;
  }

  @Override
  protected int slowness() {
    return 2;
  }

  @Example
  void newKeyWinsEvenWhenItsProbesCoincide() {
    for (long key = 0; key < 1000; key++) {
      BloomFilter<Long> filter = StandardBloomFilter.create(longFunnel(), Shape.classic(1, 70, 40));
      assertTrue(filter.put(key));
      assertTrue(filter.mightContain(key));
    }
  }
}
