package io.bloomkit.bench.lab.filters;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.bloomkit.stats.Theory;

/** Remembers exact rates, which take far longer to work out than a small filter takes to test. */
final class ExactRates {
  private record Size(long m, long n, int k) {}

  private static final LoadingCache<Size, Double> RATES =
      CacheBuilder.newBuilder()
          .maximumSize(1000)
          .build(CacheLoader.from(size -> Theory.exactRate(size.m(), size.n(), size.k())));

  private ExactRates() {}

  static double of(long m, long n, int k) {
    return RATES.getUnchecked(new Size(m, n, k));
  }
}
