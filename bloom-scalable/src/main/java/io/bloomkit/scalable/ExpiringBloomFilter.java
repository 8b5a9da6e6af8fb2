package io.bloomkit.scalable;

import io.bloomkit.Funnel;
import io.bloomkit.HashedFilter;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.Window;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;

/**
 * A filter for endless streams, which answers "have I seen this lately?".
 *
 * <pre>{@code
 * BloomFilter<String> seen =
 *     ExpiringBloomFilter.create(Funnels.textFunnel(), Duration.ofHours(24), 1_000_000, 0.001);
 * if (seen.put(event.id())) process(event);
 * }</pre>
 *
 * <p>A key is found for at least the window after its latest put, and is forgotten within a quarter
 * of a window more. Every put renews its key, and gives true only if the key was absent.
 *
 * <p>The mean false-positive rate is at most the requested one at every moment. Memory follows the
 * load, whether that is above or below the expected one. A put that needs memory past the ceiling
 * or the heap throws {@link FilterFullException}.
 *
 * <p>If the clock steps back, keys count as put at the latest time that the filter has seen, so
 * none is lost. A time that is wrongly far ahead forgets all keys, and later ones stay until it is
 * reached, or until {@link #clear}.
 *
 * <p>Every method is thread-safe, and there is no background thread. Lookups never wait. Puts wait
 * while memory is being allocated. When threads race to put one key, at most one of them gets true.
 *
 * <p>It is serializable if its funnel and its clock are.
 *
 * @param <T> the type of the keys
 */
public sealed interface ExpiringBloomFilter<T> extends HashedFilter<T>, Serializable
    permits ExpiringFilter {
  /** As {@link #create(Funnel, Duration, long, double, InstantSource)}, on the system's clock. */
  static <T> ExpiringBloomFilter<T> create(
      Funnel<? super T> funnel, Duration window, long expectedKeysPerWindow, double fpp) {
    return create(funnel, window, expectedKeysPerWindow, fpp, InstantSource.system());
  }

  /**
   * Creates an empty filter.
   *
   * @param window from a millisecond to 100 years. It is rounded up to whole milliseconds.
   * @param expectedKeysPerWindow the usual load. A key that keeps coming back counts once for each
   *     quarter of the window in which it is put.
   * @param clock gives the time of each call. For event time, let it return the latest event's.
   * @throws IllegalArgumentException for a window out of range, or as {@link io.bloomkit.Shape#of}
   *     does
   */
  static <T> ExpiringBloomFilter<T> create(
      Funnel<? super T> funnel,
      Duration window,
      long expectedKeysPerWindow,
      double fpp,
      InstantSource clock) {
    return create(funnel, window, expectedKeysPerWindow, fpp, clock, Scaling.defaults());
  }

  /**
   * Creates an empty filter with a memory ceiling or a seed.
   *
   * @throws IllegalArgumentException also if the expected load passes the ceiling, or {@code
   *     scaling} sets a growth factor or a tightening ratio, which this filter chooses itself
   */
  static <T> ExpiringBloomFilter<T> create(
      Funnel<? super T> funnel,
      Duration window,
      long expectedKeysPerWindow,
      double fpp,
      InstantSource clock,
      Scaling scaling) {
    return ExpiringFilter.empty(funnel, window, expectedKeysPerWindow, fpp, clock, scaling);
  }

  /**
   * Returns the memory that such a filter takes at its expected load, without allocating it.
   *
   * @throws IllegalArgumentException as {@link io.bloomkit.Shape#of} does
   */
  static long sizeInBytes(long expectedKeysPerWindow, double fpp) {
    return Window.LIVE_SLICES * Slice.plannedStage(expectedKeysPerWindow, fpp).layout().bytes();
  }

  /**
   * Reads exactly one filter that ran on the system's clock, and leaves the stream open. It has
   * forgotten the keys that expired while it was stored.
   *
   * @throws IOException if the filter had a clock of its own, or as {@link
   *     io.bloomkit.StandardBloomFilter#readFrom(InputStream, Funnel)} does
   */
  static <T> ExpiringBloomFilter<T> readFrom(InputStream in, Funnel<? super T> funnel)
      throws IOException {
    return ExpiringFilter.read(new FilterInput(in), funnel, null);
  }

  /** As {@link #readFrom(InputStream, Funnel)}, for a filter that goes on with the given clock. */
  static <T> ExpiringBloomFilter<T> readFrom(
      InputStream in, Funnel<? super T> funnel, InstantSource clock) throws IOException {
    return ExpiringFilter.read(new FilterInput(in), funnel, Objects.requireNonNull(clock, "clock"));
  }

  /** As {@link #readFrom(InputStream, Funnel)}, from the result of {@link #toByteArray}. */
  static <T> ExpiringBloomFilter<T> readFrom(byte[] bytes, Funnel<? super T> funnel)
      throws IOException {
    return ExpiringFilter.read(FilterInput.of(bytes), funnel, null);
  }

  /** As {@link #readFrom(byte[], Funnel)}, for a filter that goes on with the given clock. */
  static <T> ExpiringBloomFilter<T> readFrom(
      byte[] bytes, Funnel<? super T> funnel, InstantSource clock) throws IOException {
    return ExpiringFilter.read(
        FilterInput.of(bytes), funnel, Objects.requireNonNull(clock, "clock"));
  }

  /** As {@link #readFrom(InputStream, Funnel)}, from a file that {@link #saveTo} wrote. */
  static <T> ExpiringBloomFilter<T> readFrom(Path file, Funnel<? super T> funnel)
      throws IOException {
    return FilterInput.readFile(file, in -> ExpiringFilter.read(in, funnel, null));
  }

  /** As {@link #readFrom(Path, Funnel)}, for a filter that goes on with the given clock. */
  static <T> ExpiringBloomFilter<T> readFrom(
      Path file, Funnel<? super T> funnel, InstantSource clock) throws IOException {
    Objects.requireNonNull(clock, "clock");
    return FilterInput.readFile(file, in -> ExpiringFilter.read(in, funnel, clock));
  }

  /** Returns how long a key is kept at least. */
  Duration window();

  /** Returns about how many distinct keys have not been forgotten yet. */
  @Override
  long approximateElementCount();

  /** Returns false: this filter grows or throws instead. */
  @Override
  boolean isOverCapacity();

  /** Frees the memory of expired keys, as a put does, and returns the size of the rest. */
  @Override
  long sizeInBytes();

  /**
   * Returns an independent filter on the same clock, which holds every put that finished before
   * this call began.
   */
  ExpiringBloomFilter<T> copy();

  /**
   * Removes all keys, and starts again at the clock's present time. A put that runs at the same
   * time may be removed too.
   */
  void clear();
}
