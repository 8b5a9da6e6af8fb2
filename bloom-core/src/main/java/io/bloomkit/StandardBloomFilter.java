package io.bloomkit;

import io.bloomkit.internal.StreamLoader;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.Header;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.stream.Collector;

/**
 * A filter of bits, for a number of keys that is known in advance. It is the smallest and fastest
 * variant.
 *
 * <p>Every method is thread-safe, and lookups never wait. When threads race to put the same key, at
 * most one of them gets true, so {@code if (seen.put(url)) enqueue(url)} never enqueues twice.
 *
 * <p>It is serializable if its funnel is.
 *
 * @param <T> the type of the keys
 */
public sealed interface StandardBloomFilter<T> extends HashedFilter<T>, Serializable
    permits StandardFilter {
  /**
   * Creates an empty filter whose mean false-positive rate is at most {@code fpp} for up to {@code
   * expectedKeys} distinct keys.
   *
   * @throws IllegalArgumentException as {@link Shape#of} does
   */
  static <T> StandardBloomFilter<T> create(
      Funnel<? super T> funnel, long expectedKeys, double fpp) {
    return create(funnel, Shape.of(expectedKeys, fpp));
  }

  /** Creates an empty filter of the given shape. */
  static <T> StandardBloomFilter<T> create(Funnel<? super T> funnel, Shape shape) {
    return create(funnel, shape, Header.DEFAULT_SEED);
  }

  /**
   * Creates an empty filter with a seed other than the default, 0. Filters with different seeds
   * have independent false positives, and cannot be merged.
   */
  static <T> StandardBloomFilter<T> create(Funnel<? super T> funnel, Shape shape, long seed) {
    return StandardFilter.empty(funnel, shape, seed);
  }

  /**
   * Starts a filter whose number of keys will be known only at the end.
   *
   * @throws IllegalArgumentException unless {@code fpp} is above 0 and below 1
   */
  static <T> FilterBuilder<T> builder(Funnel<? super T> funnel, double fpp) {
    return new FilterBuilder<>(funnel, fpp);
  }

  /**
   * Returns a collector into a filter. The threads of a parallel stream share that one filter.
   *
   * @throws IllegalArgumentException as {@link Shape#of} does
   */
  static <T> Collector<T, ?, StandardBloomFilter<T>> toBloomFilter(
      Funnel<? super T> funnel, long expectedKeys, double fpp) {
    return StreamLoader.collector(funnel, Shape.of(expectedKeys, fpp));
  }

  /**
   * Reads exactly one filter that {@link #writeTo} wrote, and leaves the stream open.
   *
   * @throws IOException if the data is truncated or damaged, was written with another funnel, is
   *     another kind of filter, or does not fit in the heap
   */
  static <T> StandardBloomFilter<T> readFrom(InputStream in, Funnel<? super T> funnel)
      throws IOException {
    return StandardFilter.read(new FilterInput(in), funnel);
  }

  /** As {@link #readFrom(InputStream, Funnel)}, from the result of {@link #toByteArray}. */
  static <T> StandardBloomFilter<T> readFrom(byte[] bytes, Funnel<? super T> funnel)
      throws IOException {
    return StandardFilter.read(FilterInput.of(bytes), funnel);
  }

  /**
   * Loads a file that {@link #saveTo} wrote.
   *
   * @throws IOException as {@link #readFrom(InputStream, Funnel)} does
   */
  static <T> StandardBloomFilter<T> readFrom(Path file, Funnel<? super T> funnel)
      throws IOException {
    return FilterInput.readFile(file, in -> StandardFilter.read(in, funnel));
  }

  /** Returns the size and layout. */
  Shape shape();

  /**
   * Returns whether the filters can be merged: they have the same shape, seed and funnel. Unnamed
   * custom funnels must be equal objects, or one lambda with equal captured values.
   */
  boolean isCompatible(BloomFilter<T> other);

  /**
   * Adds all keys of another filter: every put there that finished before this call began.
   *
   * @throws IllegalArgumentException naming the field that differs, if the filters are not
   *     compatible; neither is changed then
   */
  void putAll(BloomFilter<T> other);

  /**
   * Intersects this filter with another. Keys that are in both stay, but a put that runs at the
   * same time may be removed. The rate afterwards is at most that of either filter, but may be
   * above that of one built from the common keys alone.
   *
   * <p>Bits that different keys set in the two filters stay too. {@link #approximateElementCount}
   * allows for them in this filter and its copies, but a file does not record them, so the count of
   * a saved intersection is only an upper bound.
   *
   * @throws IllegalArgumentException as {@link #putAll} does
   */
  void retainAll(BloomFilter<T> other);

  /**
   * Estimates how many keys are in both filters, and changes neither. Its error is about that of
   * their counts, and it gives {@code Long.MAX_VALUE} if their union would be full.
   *
   * @throws IllegalArgumentException as {@link #putAll} does
   */
  long approximateOverlap(BloomFilter<T> other);

  /** Returns an independent filter that holds every put that finished before this call began. */
  StandardBloomFilter<T> copy();

  /** Removes all keys. A put that runs at the same time may be removed too. */
  void clear();
}
