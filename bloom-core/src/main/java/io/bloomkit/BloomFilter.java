package io.bloomkit;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Collector;
import java.util.stream.Collectors;

/**
 * A Bloom filter. Every variant implements this interface.
 *
 * <pre>{@code
 * BloomFilter<String> seen = BloomFilter.create(Funnels.textFunnel(), 1_000_000, 0.01);
 * seen.put("alpha");
 * seen.mightContain("alpha"); // true
 * }</pre>
 *
 * <p>Every method is thread-safe.
 *
 * @param <T> the type of the keys
 */
public interface BloomFilter<T> extends BloomQuery<T> {
  /** The same as {@link StandardBloomFilter#create(Funnel, long, double)}. */
  static <T> StandardBloomFilter<T> create(
      Funnel<? super T> funnel, long expectedKeys, double fpp) {
    return StandardBloomFilter.create(funnel, expectedKeys, fpp);
  }

  /**
   * Creates a standard filter for a false-positive rate of <b>3%</b>, as Guava does. Most uses want
   * a lower rate: pass it to {@link #create(Funnel, long, double)}.
   */
  static <T> StandardBloomFilter<T> create(Funnel<? super T> funnel, long expectedKeys) {
    return create(funnel, expectedKeys, 0.03);
  }

  /** As {@link StandardBloomFilter#toBloomFilter}, with the result type that Guava's has. */
  static <T> Collector<T, ?, BloomFilter<T>> toBloomFilter(
      Funnel<? super T> funnel, long expectedKeys, double fpp) {
    return Collectors.collectingAndThen(
        StandardBloomFilter.<T>toBloomFilter(funnel, expectedKeys, fpp), filter -> filter);
  }

  /** As {@link #toBloomFilter(Funnel, long, double)}, for a rate of <b>3%</b>, as in Guava. */
  static <T> Collector<T, ?, BloomFilter<T>> toBloomFilter(
      Funnel<? super T> funnel, long expectedKeys) {
    return toBloomFilter(funnel, expectedKeys, 0.03);
  }

  /** The same as {@link StandardBloomFilter#readFrom(InputStream, Funnel)}. */
  static <T> StandardBloomFilter<T> readFrom(InputStream in, Funnel<? super T> funnel)
      throws IOException {
    return StandardBloomFilter.readFrom(in, funnel);
  }

  /** The same as {@link StandardBloomFilter#readFrom(byte[], Funnel)}. */
  static <T> StandardBloomFilter<T> readFrom(byte[] bytes, Funnel<? super T> funnel)
      throws IOException {
    return StandardBloomFilter.readFrom(bytes, funnel);
  }

  /**
   * Adds a key.
   *
   * @return true if the key was definitely absent before. A new key gets false at about the
   *     false-positive rate, and is added all the same.
   */
  boolean put(T key);

  /**
   * As {@link #put}, without boxing.
   *
   * @throws IllegalStateException unless the funnel is the long or the integer funnel
   */
  boolean putLong(long key);

  /**
   * As {@link #put} on a slice of an array, without copying it.
   *
   * @throws IllegalStateException unless the funnel is the byte array funnel
   */
  boolean putBytes(byte[] bytes, int offset, int length);

  /**
   * Adds many keys, with the same effect as a loop. The batch as a whole is not atomic.
   *
   * @throws IllegalStateException unless the funnel is the long or the integer funnel
   * @throws IndexOutOfBoundsException if the range is outside {@code keys}
   */
  void putLongs(long[] keys, int offset, int length);

  /**
   * Adds many keys, with the same effect as a loop: if the iterator or the funnel throws, the keys
   * before that one have been added. The batch as a whole is not atomic.
   */
  void putEach(Iterable<? extends T> keys);

  /**
   * As {@link #putLongs(long[], int, int)}, and reports which keys were new, as {@link #put} does.
   * Of the repeats of a key within the batch, only the first can be new.
   *
   * @param results element {@code i} receives the answer for {@code keys[offset + i]}
   * @return the number of true answers
   * @throws IndexOutOfBoundsException also if {@code results} is shorter than {@code length}
   */
  int putLongs(long[] keys, int offset, int length, boolean[] results);

  /**
   * As {@link #putEach(Iterable)}, and reports which keys were new, as {@link #put} does. Of the
   * repeats of a key within the batch, only the first can be new.
   *
   * @param results element {@code i} receives the answer for {@code keys.get(i)}
   * @return the number of true answers
   * @throws IndexOutOfBoundsException if {@code results} is shorter than {@code keys}
   */
  int putEach(List<? extends T> keys, boolean[] results);
}
