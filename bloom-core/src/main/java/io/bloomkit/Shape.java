package io.bloomkit;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Checks;
import io.bloomkit.internal.layout.ClassicLayout;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.Sizing;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The size and layout of a standard filter. It predicts rate and memory without allocating the
 * filter. Immutable.
 */
public final class Shape {
  private final long expectedKeys;
  private final double fpp;
  private final Layout layout;

  Shape(long expectedKeys, double fpp, Layout layout) {
    this.expectedKeys = expectedKeys;
    this.fpp = fpp;
    this.layout = layout;
  }

  /**
   * Returns the fastest shape whose mean rate with {@code expectedKeys} keys is at most {@code
   * fpp}. From 10,000 keys up, at rates from 0.1 to 1e-9, it takes at most 1.10 times the textbook
   * memory. An {@code expectedKeys} of 0 counts as 1.
   *
   * @throws IllegalArgumentException if {@code expectedKeys} is negative, {@code fpp} is not above
   *     0 and below 1, {@code fpp} is below {@code expectedKeys / 2^63}, which a 64-bit hash cannot
   *     deliver, or the filter would reach 16 GiB
   */
  public static Shape of(long expectedKeys, double fpp) {
    long keys = Checks.zeroAsOne(expectedKeys);
    return new Shape(keys, fpp, Sizing.paired(Cells.BITS, keys, fpp));
  }

  /**
   * Returns the shape with the lowest rate at about this many bits for each key, and at least 64
   * bytes in all.
   *
   * @throws IllegalArgumentException if {@code expectedKeys} is below 1, {@code bitsPerKey} is not
   *     from 0.1 to 1024, or the filter would reach 16 GiB
   */
  public static Shape ofBitsPerKey(long expectedKeys, double bitsPerKey) {
    Checks.keyCount("expectedKeys", expectedKeys);
    Checks.between("bitsPerKey", bitsPerKey, 0.1, 1024);
    return ofBytes(expectedKeys, Math.max(64, (long) ((double) expectedKeys * bitsPerKey / 8)));
  }

  /**
   * Returns the shape with the lowest rate that takes at most {@code maxBytes}.
   *
   * @throws IllegalArgumentException if {@code expectedKeys} is below 1, or {@code maxBytes} is
   *     below 64 or reaches 16 GiB
   */
  public static Shape ofBytes(long expectedKeys, long maxBytes) {
    return withPredictedRate(expectedKeys, Sizing.pairedWithin(expectedKeys, maxBytes));
  }

  /**
   * Returns a shape in the classic layout: k independent positions in m bits. It takes about 7%
   * less memory than {@link #of} and is several times slower. k is the textbook's, and m is the
   * textbook's raised just far enough for the rate to hold with a whole k.
   *
   * @throws IllegalArgumentException as {@link #of} does
   */
  public static Shape classic(long expectedKeys, double fpp) {
    long keys = Checks.zeroAsOne(expectedKeys);
    return new Shape(keys, fpp, Sizing.classic(keys, fpp));
  }

  /**
   * Returns the classic layout with exactly {@code m} bits and {@code k} positions for each key.
   *
   * @throws IllegalArgumentException if {@code expectedKeys} or {@code m} is below 1, {@code k} is
   *     not from 1 to 255, or the filter would reach 16 GiB
   */
  public static Shape classic(long expectedKeys, long m, int k) {
    Checks.keyCount("expectedKeys", expectedKeys);
    return withPredictedRate(expectedKeys, new ClassicLayout(m, k));
  }

  private static Shape withPredictedRate(long expectedKeys, Layout layout) {
    double fpp = Math.min(layout.rate((double) expectedKeys), Math.nextDown(1.0));
    return new Shape(expectedKeys, fpp, layout);
  }

  /** Returns the capacity: the number of distinct keys that the shape is for. */
  public long expectedKeys() {
    return expectedKeys;
  }

  /** Returns the rate that was asked for or, if none was, the rate predicted at capacity. */
  public double fpp() {
    return fpp;
  }

  /**
   * Returns the mean false-positive rate with this many distinct keys. For the classic layout it is
   * the textbook (1 - e^(-kn/m))^k, which is optimistic below a few thousand bits.
   *
   * @throws IllegalArgumentException if {@code keys} is negative
   */
  public double predictedFpp(long keys) {
    Checks.inRange("keys", keys, 0, Long.MAX_VALUE);
    return layout.rate((double) keys);
  }

  /** Returns m, the number of bits. */
  public long bits() {
    return layout.slots();
  }

  /** Returns k, the number of bits that each key sets. */
  public int bitsSetPerKey() {
    return layout.slotsPerKey();
  }

  /** Returns the memory that the bits take. */
  public long sizeInBytes() {
    return layout.bytes();
  }

  Layout layout() {
    return layout;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape that
        && expectedKeys == that.expectedKeys
        && fpp == that.fpp
        && layout.equals(that.layout);
  }

  @Override
  public int hashCode() {
    return Objects.hash(expectedKeys, fpp, layout);
  }

  @Override
  public String toString() {
    return expectedKeys + " keys at " + fpp + ", " + layout;
  }
}
