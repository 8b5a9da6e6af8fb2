package io.bloomkit.testing;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnel;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** The rate of a variant that has one table, when that holds as many keys as it was made for. */
public abstract class FixedSizeRateContract extends RateContract {
  protected abstract <T> BloomFilter<T> create(
      Funnel<? super T> funnel, int capacity, double fpp, long seed);

  /** Returns the model's rate at capacity. */
  protected abstract double model(int capacity, double fpp);

  @Override
  protected final Arbitrary<RateCheck<?>> states() {
    return Combinators.combine(logUniform(1, 20_000), logUniform(1e-3, 0.75), keyShapes())
        .as((capacity, fpp, shape) -> atCapacity(capacity.intValue(), fpp, shape));
  }

  @Override
  protected final RateCheck<Long> full(int capacity, double fpp) {
    return atCapacity(capacity, fpp, KeyShape.SEQUENTIAL);
  }

  private <T> RateCheck<T> atCapacity(int capacity, double fpp, KeyShape<T> shape) {
    return new RateCheck<>(
        "capacity " + capacity,
        fpp,
        rate -> model(capacity, rate),
        shape,
        capacity,
        (rate, seed, first) ->
            Rates.fill(create(shape.funnel(), capacity, rate, seed), shape, first, capacity));
  }
}
