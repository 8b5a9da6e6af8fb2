package io.bloomkit.scalable;

import io.bloomkit.Funnel;
import io.bloomkit.HashedFilter;
import io.bloomkit.internal.format.FilterInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/**
 * A filter for a number of keys that is not known in advance. It adds ever larger stages with ever
 * tighter rates, so that its mean false-positive rate is at most the requested one at every moment.
 * Repeated keys use no capacity.
 *
 * <p>A put that needs a stage which cannot be added throws {@link FilterFullException}. In a batch,
 * the keys before that one have been added, and its results say which of them were new.
 *
 * <p>Every method is thread-safe. Lookups never wait, and puts wait while a stage is being
 * allocated. When threads race to put the same key, at most one of them gets true.
 *
 * <p>There is no removal, since a key may test positive in a stage that never held it, and no
 * union, since merged stages would pass their capacities. It is serializable if its funnel is.
 *
 * @param <T> the type of the keys
 */
public sealed interface ScalableBloomFilter<T> extends HashedFilter<T>, Serializable
    permits ScalableFilter {
  /**
   * Creates an empty filter with the {@linkplain Scaling#defaults default settings}.
   *
   * @param initialCapacity the first stage's capacity. A fair guess at the count saves stages.
   * @throws IllegalArgumentException as {@link io.bloomkit.Shape#of} does
   */
  static <T> ScalableBloomFilter<T> create(
      Funnel<? super T> funnel, long initialCapacity, double fpp) {
    return create(funnel, initialCapacity, fpp, Scaling.defaults());
  }

  /**
   * Creates an empty filter with the given settings.
   *
   * @throws IllegalArgumentException also if the first stage passes the memory ceiling
   */
  static <T> ScalableBloomFilter<T> create(
      Funnel<? super T> funnel, long initialCapacity, double fpp, Scaling scaling) {
    return ScalableFilter.empty(funnel, initialCapacity, fpp, scaling);
  }

  /**
   * Returns the {@link #maxKeys()} of such a filter, without allocating it.
   *
   * @throws IllegalArgumentException as {@link #create(Funnel, long, double, Scaling)} does
   */
  static long maxKeys(long initialCapacity, double fpp, Scaling scaling) {
    StagePlan plan = new StagePlan(fpp, scaling.growth);
    return StagePlan.capacity(plan.all(List.of(plan.first(initialCapacity))));
  }

  /**
   * Returns the memory that such a filter takes once it holds {@code keys} keys, without allocating
   * it.
   *
   * @throws IllegalArgumentException also if that many keys do not fit
   */
  static long sizeInBytes(long initialCapacity, double fpp, Scaling scaling, long keys) {
    return new StagePlan(fpp, scaling.growth).bytesFor(initialCapacity, keys);
  }

  /**
   * Reads exactly one filter that {@link #writeTo} wrote, and leaves the stream open. It goes on
   * growing with the same settings.
   *
   * @throws IOException as {@link io.bloomkit.StandardBloomFilter#readFrom(InputStream, Funnel)}
   *     does
   */
  static <T> ScalableBloomFilter<T> readFrom(InputStream in, Funnel<? super T> funnel)
      throws IOException {
    return ScalableFilter.read(new FilterInput(in), funnel);
  }

  /** As {@link #readFrom(InputStream, Funnel)}, from the result of {@link #toByteArray}. */
  static <T> ScalableBloomFilter<T> readFrom(byte[] bytes, Funnel<? super T> funnel)
      throws IOException {
    return ScalableFilter.read(FilterInput.of(bytes), funnel);
  }

  /**
   * Loads a file that {@link #saveTo} wrote.
   *
   * @throws IOException as {@link #readFrom(InputStream, Funnel)} does
   */
  static <T> ScalableBloomFilter<T> readFrom(Path file, Funnel<? super T> funnel)
      throws IOException {
    return FilterInput.readFile(file, in -> ScalableFilter.read(in, funnel));
  }

  /** Returns the number of stages. */
  int stageCount();

  /** Returns how many keys the present stages hold when they are full. */
  long capacity();

  /**
   * Returns how many keys fit before the memory ceiling or the reach of the hash ends growth, if
   * the heap lasts. Racing puts can leave a few places of a stage unused.
   */
  long maxKeys();

  /**
   * Returns the number of keys that were new when they were put. It is below the number of distinct
   * keys by their false positives, and takes no time.
   */
  @Override
  long approximateElementCount();

  /** Returns false: this filter grows or throws instead. */
  @Override
  boolean isOverCapacity();

  /** Returns an independent filter that holds every put that finished before this call began. */
  ScalableBloomFilter<T> copy();

  /**
   * Removes all keys, and gives up all stages but the first. A put that runs at the same time may
   * be removed too.
   */
  void clear();
}
