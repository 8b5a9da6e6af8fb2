package io.bloomkit.interop;

/*
 * Every format makes a probe non-negative and takes it modulo the number of bits. A multiplication
 * stands in for the division: the reciprocal is short by under 2 in 2^63, so for a dividend below
 * 2^57 the quotient is exact or one too small.
 */

/** Turns probes into bit positions. Immutable. */
final class Positions {
  private final long words;
  private final long reciprocal;

  /** The bits that are flipped in a negative probe. */
  private final long flip;

  private final int shift;

  Positions(Format format, int words) {
    this.words = words;
    this.reciprocal = Long.MAX_VALUE / words;
    this.flip = format == Format.GUAVA_64 ? Long.MIN_VALUE : -1L;
    this.shift = format.isNarrow() ? Integer.SIZE : 0;
  }

  long of(long probe) {
    long value = (probe ^ ((probe >> 63) & flip)) >>> shift;
    long dividend = value >>> 6;
    long excess = dividend - (Math.multiplyHigh(dividend << 1, reciprocal) + 1) * words;
    long word = excess + ((excess >> 63) & words);
    return (word << 6) | (value & 63);
  }
}
