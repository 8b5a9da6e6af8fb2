package io.bloomkit;

import io.bloomkit.internal.hash.DistinctHashes;
import io.bloomkit.internal.layout.Checks;
import java.util.Objects;

/**
 * Collects keys and then builds a standard filter for exactly their number. It keeps their hashes
 * in the meantime, at 8 to 16 bytes for each distinct key, or up to 32 if keys repeat.
 *
 * <p>Not thread-safe.
 *
 * @param <T> the type of the keys
 */
public final class FilterBuilder<T> {
  private final Funnel<? super T> funnel;
  private final double fpp;
  private final DistinctHashes hashes = new DistinctHashes();

  FilterBuilder(Funnel<? super T> funnel, double fpp) {
    Checks.rate(fpp);
    this.funnel = Objects.requireNonNull(funnel, "funnel");
    this.fpp = fpp;
  }

  /** Adds a key, and returns this builder. Repeats do not count. */
  public FilterBuilder<T> add(T key) {
    return addHash(funnel.hash(Objects.requireNonNull(key, "key")));
  }

  /** As {@link #add}, given the key's {@link Funnel#hash}. */
  public FilterBuilder<T> addHash(long hash) {
    hashes.add(hash);
    return this;
  }

  /**
   * Returns a new filter that holds the keys so far and is sized for their number, or for one key
   * if there are none. The builder stays usable.
   *
   * @throws IllegalArgumentException as {@link Shape#of} does
   */
  public StandardBloomFilter<T> build() {
    StandardBloomFilter<T> filter = StandardBloomFilter.create(funnel, hashes.count(), fpp);
    hashes.forEachBucket((bucket, length) -> filter.putHashes(bucket, 0, length));
    return filter;
  }
}
