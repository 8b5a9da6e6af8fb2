package io.bloomkit.internal.format;

import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.layout.Checks;

/**
 * How long an expiring filter keeps its keys. Time is cut into numbered slices of a quarter window,
 * counted from 1970. A key goes into the present slice, which expires a window after it ends.
 *
 * @param ownClock whether the times are those of a clock other than the system's
 */
public record Window(long millis, boolean ownClock) {
  /** The present slice, and the four that make up the window before it. */
  public static final int LIVE_SLICES = 5;

  /** About 139 years. */
  public static final long MAX_MILLIS = 1L << 42;

  /** Times are cut off here, 36 million years from 1970, so that no arithmetic overflows. */
  private static final long END_OF_TIME = 1L << 60;

  public Window {
    Checks.inRange("the window in milliseconds", millis, 1, MAX_MILLIS);
  }

  public long sliceAt(long epochMillis) {
    return Math.floorDiv(4 * cutOff(epochMillis), millis);
  }

  public static long cutOff(long epochMillis) {
    return Math.max(-END_OF_TIME, Math.min(epochMillis, END_OF_TIME));
  }

  /** The first millisecond of a slice. */
  public long startOf(long slice) {
    return -Math.floorDiv(-slice * millis, 4);
  }

  /** The first millisecond in which a slice's keys are forgotten. */
  public long expiryOf(long slice) {
    return startOf(slice + LIVE_SLICES);
  }

  void checkSlice(long slice) {
    Checks.inRange("a slice's number", slice, sliceAt(Long.MIN_VALUE), sliceAt(Long.MAX_VALUE));
  }

  /** Each slice has a seed of its own, so that its false positives are independent. */
  public static long seedOf(long seed, long slice) {
    return seed + Hashes.ofLong(slice);
  }
}
