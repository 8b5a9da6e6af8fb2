package io.bloomkit.counting;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomView;
import io.bloomkit.Funnel;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Checks;
import io.bloomkit.internal.layout.Sizing;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;

/**
 * <b>Remove only keys that you have put, and no more often than you put them.</b> Removing any
 * other key that happens to test positive takes counts from keys that are present and can lose
 * them, and no counting filter can detect it. {@link CacheGuard} keeps this rule for you.
 *
 * <p>This is a filter of 4-bit counters, which allows removal at four times the memory of a
 * standard filter. Every put counts, so a key put twice needs two removes. A counter that reaches
 * 15 stays there, which can leave false positives behind but never loses a key.
 *
 * <p>Every method is thread-safe, and lookups never wait. The result of a put says only whether the
 * key was absent: several racing puts may all get true.
 *
 * <p>It is serializable if its funnel is.
 *
 * @param <T> the type of the keys
 */
public sealed interface CountingBloomFilter<T> extends RemovableFilter<T>, Serializable
    permits CountingFilter {
  /**
   * Creates an empty filter whose mean false-positive rate is at most {@code fpp} while it holds up
   * to {@code expectedKeys} distinct keys.
   *
   * @throws IllegalArgumentException as {@link io.bloomkit.Shape#of} does
   */
  static <T> CountingBloomFilter<T> create(
      Funnel<? super T> funnel, long expectedKeys, double fpp) {
    return create(funnel, expectedKeys, fpp, Header.DEFAULT_SEED);
  }

  /** As {@link #create(Funnel, long, double)}, with a seed other than the default, 0. */
  static <T> CountingBloomFilter<T> create(
      Funnel<? super T> funnel, long expectedKeys, double fpp, long seed) {
    return CountingFilter.empty(funnel, expectedKeys, fpp, seed);
  }

  /**
   * Returns the memory that such a filter would take, without allocating it.
   *
   * @throws IllegalArgumentException as {@link #create(Funnel, long, double)} does
   */
  static long sizeInBytes(long expectedKeys, double fpp) {
    return Sizing.paired(Cells.COUNTERS, Checks.zeroAsOne(expectedKeys), fpp).bytes();
  }

  /**
   * Reads exactly one filter that {@link #writeTo} wrote, and leaves the stream open.
   *
   * @throws IOException as {@link io.bloomkit.StandardBloomFilter#readFrom(InputStream, Funnel)}
   *     does
   */
  static <T> CountingBloomFilter<T> readFrom(InputStream in, Funnel<? super T> funnel)
      throws IOException {
    return CountingFilter.read(new FilterInput(in), funnel);
  }

  /** As {@link #readFrom(InputStream, Funnel)}, from the result of {@link #toByteArray}. */
  static <T> CountingBloomFilter<T> readFrom(byte[] bytes, Funnel<? super T> funnel)
      throws IOException {
    return CountingFilter.read(FilterInput.of(bytes), funnel);
  }

  /**
   * Loads a file that {@link #saveTo} wrote.
   *
   * @throws IOException as {@link #readFrom(InputStream, Funnel)} does
   */
  static <T> CountingBloomFilter<T> readFrom(Path file, Funnel<? super T> funnel)
      throws IOException {
    return FilterInput.readFile(file, in -> CountingFilter.read(in, funnel));
  }

  /**
   * Returns an upper bound on the key's puts less its removes: 0 to 14, or {@code Long.MAX_VALUE}
   * if all its counters are stuck at 15.
   */
  long countAtMost(T key);

  /**
   * Returns the number of counters stuck at 15. Distinct keys within capacity all but never cause
   * one, but a key that is put 15 times does. When this grows and {@link #expectedFpp} with it,
   * rebuild the filter. It reads the whole filter.
   */
  long saturatedCounters();

  /**
   * Returns a read-only copy at a quarter of the size that gives the same answers as this filter
   * does now. It can be saved, and {@link io.bloomkit.FilterFiles} opens it without this module.
   */
  BloomView<T> snapshot();

  /**
   * Returns whether the filters can be merged: they have the same capacity, rate, seed and funnel.
   * Unnamed custom funnels must be equal objects, or one lambda with equal captured values.
   */
  boolean isCompatible(BloomFilter<T> other);

  /**
   * Adds the counts of another filter, as if all its puts were repeated here.
   *
   * @throws IllegalArgumentException naming the field that differs, if the filters are not
   *     compatible; neither is changed then
   */
  void putAll(BloomFilter<T> other);

  /**
   * Returns an independent filter that holds every put that finished before this call began and was
   * not removed meanwhile.
   */
  CountingBloomFilter<T> copy();

  /**
   * Removes all keys. A put that runs at the same time may be removed in part, so do not remove its
   * key afterwards.
   */
  void clear();
}
