package io.bloomkit.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomQuery;
import io.bloomkit.stats.RateSample;
import java.util.AbstractList;
import java.util.List;
import java.util.function.LongFunction;

/** Fills filters, and counts their hits. A trial is one lookup of a key that was never put. */
public final class Rates {
  private static final int CHUNK = 4096;

  private Rates() {}

  /**
   * Fills one filter for each seed with the first {@code keys} keys, checks that none is lost, and
   * looks up the keys that follow.
   */
  public static <T> RateSample measure(
      KeyShape<T> shape, LongFunction<BloomFilter<T>> bySeed, int keys, int filters, long trials) {
    RateSample sample = new RateSample(Math.max(1, trials / filters));
    for (int seed = 0; seed < filters; seed++) {
      BloomFilter<T> filter = bySeed.apply(seed);
      // Other keys for each filter, so that a chance collision of two hashes is not repeated.
      long first = seed * (keys + trials / filters);
      fill(filter, shape, first, keys);
      sample.addFilter(hits(filter, shape, first + keys, Math.max(1, trials / filters)));
    }
    return sample;
  }

  /** Puts a range of keys, and checks that none is lost. */
  public static <T> BloomFilter<T> fill(
      BloomFilter<T> filter, KeyShape<T> shape, long first, int count) {
    filter.putEach(keys(shape, first, count));
    assertEquals(count, hits(filter, shape, first, count), "keys were lost");
    return filter;
  }

  /**
   * As {@link #hits} for sequential keys, but without boxing, which would take most of the time.
   */
  static long hitsOfLongs(BloomQuery<?> filter, long first, long count) {
    long[] keys = new long[(int) Math.min(CHUNK, count)];
    boolean[] results = new boolean[keys.length];
    long hits = 0;
    for (long done = 0; done < count; done += CHUNK) {
      for (int i = 0; i < keys.length; i++) {
        keys[i] = first + done + i;
      }
      hits += filter.mightContainLongs(keys, 0, (int) Math.min(CHUNK, count - done), results);
    }
    return hits;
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
