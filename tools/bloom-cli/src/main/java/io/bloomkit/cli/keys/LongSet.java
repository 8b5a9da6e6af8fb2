package io.bloomkit.cli.keys;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A set of longs in one open-addressed array, where 0 marks a free slot. It holds one part of a
 * {@link HashSpool} at a time, which is small enough to stay in cache. Core's DistinctHashes is
 * made for sets that are not, and takes more than twice as long here.
 */
final class LongSet {
  /** Random, so that no choice of keys can crowd one stretch of the array. */
  private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

  private long[] slots = new long[16];
  private int used;
  private boolean hasZero;

  /** Adds the values, copies the new ones to {@code fresh} in order, and returns their number. */
  int addAll(long[] values, int length, long[] fresh) {
    int count = 0;
    for (int i = 0; i < length; i++) {
      if (add(values[i])) {
        fresh[count++] = values[i];
      }
    }
    return count;
  }

  /** Returns whether the value is new. */
  boolean add(long value) {
    if (value == 0) {
      boolean isNew = !hasZero;
      hasZero = true;
      return isNew;
    }
    int mask = slots.length - 1;
    int slot = (int) ((value * multiplier) >>> Long.numberOfLeadingZeros(mask));
    for (; slots[slot] != 0; slot = (slot + 1) & mask) {
      if (slots[slot] == value) {
        return false;
      }
    }
    slots[slot] = value;
    if (++used > slots.length / 3) {
      grow();
    }
    return true;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    used = 0;
    for (long value : old) {
      if (value != 0) {
        add(value);
      }
    }
  }

  int size() {
    return used + (hasZero ? 1 : 0);
  }

  void clear() {
    Arrays.fill(slots, 0);
    used = 0;
    hasZero = false;
  }
}
