package io.bloomkit;

import io.bloomkit.internal.format.AtomicFile;
import io.bloomkit.internal.format.FilterOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * The reading half of a Bloom filter: a set that may wrongly answer "maybe", but never wrongly
 * answers "no".
 *
 * <p>Every method is thread-safe. A lookup that starts after a put has returned finds the key.
 *
 * @param <T> the type of the keys
 */
public interface BloomQuery<T> extends Predicate<T> {
  /** Returns false if the key is definitely absent, and true if it may be present. */
  boolean mightContain(T key);

  /** The same as {@link #mightContain}, so that a filter can filter a stream. */
  @Override
  default boolean test(T key) {
    return mightContain(key);
  }

  /**
   * As {@link #mightContain}, without boxing.
   *
   * @throws IllegalStateException unless the funnel is the long or the integer funnel
   */
  boolean mightContainLong(long key);

  /**
   * As {@link #mightContain} on a slice of an array, without copying it.
   *
   * @throws IllegalStateException unless the funnel is the byte array funnel
   */
  boolean mightContainBytes(byte[] bytes, int offset, int length);

  /**
   * Looks up many keys, which in a large filter is several times as fast as a loop.
   *
   * @param results element {@code i} receives the answer for {@code keys[offset + i]}
   * @return the number of true answers
   * @throws IllegalStateException unless the funnel is the long or the integer funnel
   * @throws IndexOutOfBoundsException if the range is outside {@code keys}, or {@code results} is
   *     shorter than {@code length}
   */
  int mightContainLongs(long[] keys, int offset, int length, boolean[] results);

  /**
   * Looks up many keys, which in a large filter is several times as fast as a loop.
   *
   * @param results element {@code i} receives the answer for {@code keys.get(i)}
   * @return the number of true answers
   * @throws IndexOutOfBoundsException if {@code results} is shorter than {@code keys}
   */
  int mightContainEach(List<? extends T> keys, boolean[] results);

  /**
   * Returns the false-positive rate now, estimated from the actual fill: 0 when empty and 1 when
   * full. The first call reads the whole filter. On a local filter, later calls take constant time.
   */
  double expectedFpp();

  /**
   * Returns an estimate of the number of distinct keys, or {@code Long.MAX_VALUE} if the filter is
   * full. It costs no more than {@link #expectedFpp}.
   */
  long approximateElementCount();

  /**
   * Returns whether the filter clearly holds more keys than it was sized for, so that its rate is
   * above the requested one. It costs no more than {@link #expectedFpp}.
   */
  boolean isOverCapacity();

  /**
   * Returns whether the filters have the same settings and the same bits or counters, so that they
   * would write the same bytes. It reads both. {@code equals} compares identities, as filters
   * change.
   */
  default boolean contentEquals(BloomQuery<?> other) {
    return serializedSize() == other.serializedSize()
        && Arrays.equals(FilterOutput.digest(this::writeTo), FilterOutput.digest(other::writeTo));
  }

  /** Returns the size of the bits or counters. */
  long sizeInBytes();

  /** Returns the number of bytes that {@link #writeTo} would write now. */
  long serializedSize();

  /**
   * Writes the filter, and neither flushes nor closes the stream. Other threads may go on writing:
   * the result holds every put that finished before this call began.
   */
  void writeTo(OutputStream out) throws IOException;

  /**
   * Returns what {@link #writeTo} writes, as for a database row. Each variant's {@code readFrom}
   * takes it back.
   *
   * @throws IllegalStateException if the filter is too large for an array, which ends at 2 GiB
   */
  default byte[] toByteArray() {
    long size = serializedSize();
    if (size > Integer.MAX_VALUE - 8) {
      throw new IllegalStateException(
          "The filter takes "
              + size
              + " bytes, which do not fit in an array. Use writeTo or saveTo.");
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream((int) size);
    try {
      writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  /**
   * As {@link #writeTo}, to a file, atomically and durably: after a crash or an error the file is
   * either the old one or the new one, whole. An existing file keeps its permissions.
   */
  default void saveTo(Path file) throws IOException {
    AtomicFile.write(file, this::writeTo);
  }
}
