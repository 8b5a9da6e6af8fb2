package io.bloomkit.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomQuery;
import io.bloomkit.stats.RateSample;
import java.util.AbstractList;
import java.util.List;
import java.util.function.LongFunction;

/** Measures false-positive rates over many independent filters. */
public final class Rates {
  private static final int CHUNK = 4096;

  private Rates() {}

  /**
   * Fills one filter for each seed with the first {@code keys} keys, checks that none is lost, and
   * probes it with the keys that follow.
   */
  public static <T> RateSample measure(
      KeyShape<T> shape, LongFunction<BloomFilter<T>> bySeed, int keys, int filters, long probes) {
    RateSample sample = new RateSample(Math.max(1, probes / filters));
    for (int seed = 0; seed < filters; seed++) {
      BloomFilter<T> filter = bySeed.apply(seed);
      // Other keys for each filter, so that a chance collision of two hashes is not repeated.
      long first = seed * (keys + probes / filters);
      filter.putEach(keys(shape, first, keys));
      assertEquals(keys, hits(filter, shape, first, keys), "keys were lost");
      sample.addFilter(hits(filter, shape, first + keys, Math.max(1, probes / filters)));
    }
    return sample;
  }

  /** Returns how many filters to pool: many when they are tiny, since those differ most. */
  public static int filtersFor(int keys) {
    return Math.max(30, Math.min(2000, 200_000 / keys));
  }

  public static <T> long hits(BloomQuery<T> filter, KeyShape<T> shape, long first, long count) {
    boolean[] results = new boolean[(int) Math.min(CHUNK, count)];
    long hits = 0;
    for (long done = 0; done < count; done += CHUNK) {
      int step = (int) Math.min(CHUNK, count - done);
      hits += filter.mightContainEach(keys(shape, first + done, step), results);
    }
    return hits;
  }

  public static <T> List<T> keys(KeyShape<T> shape, long first, int count) {
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        return shape.key().apply(first + index);
      }

      @Override
      public int size() {
        return count;
      }
    };
  }
}
