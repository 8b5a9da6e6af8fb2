package io.bloomkit.redis;

import io.bloomkit.Funnel;
import io.bloomkit.HashedFilter;
import net.jqwik.api.Tag;

@Tag("integration")
class StandardContractTest extends SharedContract {
  @Override
  protected <T> HashedFilter<T> create(Funnel<? super T> funnel, long keys, double fpp, long seed) {
    return redis.create(freshName(), funnel, keys, fpp, seed);
  }
}
