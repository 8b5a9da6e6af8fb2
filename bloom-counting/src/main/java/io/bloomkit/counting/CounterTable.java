package io.bloomkit.counting;

import static io.bloomkit.internal.Cells.COUNTER_ONES;

import io.bloomkit.internal.Cells;
import io.bloomkit.internal.FlagTable;
import io.bloomkit.internal.HeapTable;
import io.bloomkit.internal.PairedLayout;
import java.lang.invoke.VarHandle;

/*
 * A mask has a 1 in the lowest bit of each counter that it picks, so adding or subtracting it steps
 * them all in one compare-and-set. The counters of one key are distinct, and those that would
 * overflow or borrow are taken out of the mask first.
 *
 * Once a counter reaches 15, nobody knows how many keys rest on it, so it is never lowered again.
 * That costs some accuracy and no key.
 */

/** A table of 4-bit counters that any number of threads can change. */
final class CounterTable extends HeapTable {
  static final int STUCK = 15;

  private static final long HIGH_BITS = COUNTER_ONES << 3;

  private final PairedLayout paired;

  CounterTable(PairedLayout layout, long multiplier, long[] array) {
    super(Cells.COUNTERS, layout, multiplier, array);
    this.paired = layout;
  }

  @Override
  protected long occupied(int word) {
    return Cells.nonZero(get(word));
  }

  @Override
  protected void findLacking(PairedLayout paired, int line, long[] hashes, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = lacking(paired, hashes[i] * multiplier, line);
    }
  }

  /** Returns whether any of the key's counters was zero. */
  boolean put(long hash) {
    VarHandle.acquireFence();
    long spread = hash * multiplier;
    // Reading the last line now overlaps its cache miss with the first line's.
    long wasZero = lacking(paired, spread, paired.lines() - 1);
    for (int line = 0; line < paired.lines(); line++) {
      int first = paired.firstWord(spread, line);
      long choice = PairedLayout.choice(spread, line);
      wasZero |= increment(first, paired.firstMask(choice));
      wasZero |= increment(PairedLayout.secondWord(first, choice), paired.secondMask(choice));
    }
    return wasZero != 0;
  }

  /** Returns the mask of those counters that were zero. */
  private long increment(int word, long mask) {
    long seen;
    do {
      seen = get(word);
    } while (!compareAndSet(word, seen, seen + (mask & ~stuck(seen))));
    return mask & ~Cells.nonZero(seen);
  }

  /**
   * Returns false, and changes nothing, if the key is definitely absent.
   *
   * <p>Two removes of a key that was put once may both find it present. So each starts with the
   * first word in which the key holds a counter alone, and the one that finds that counter at zero
   * gives up before it has lowered any that other keys share.
   */
  boolean remove(long hash) {
    VarHandle.acquireFence();
    long spread = hash * multiplier;
    long zeros = 0;
    long soleProbes = 0;
    for (int line = 0; line < paired.lines(); line++) {
      int first = paired.firstWord(spread, line);
      long choice = PairedLayout.choice(spread, line);
      long firstSeen = get(first);
      long secondSeen = get(PairedLayout.secondWord(first, choice));
      long firstMask = paired.firstMask(choice);
      long secondMask = paired.secondMask(choice);
      zeros |= (firstMask & ~Cells.nonZero(firstSeen)) | (secondMask & ~Cells.nonZero(secondSeen));
      long sole = hasOne(firstSeen, firstMask) | (hasOne(secondSeen, secondMask) << 1);
      soleProbes |= sole << (2 * line);
    }
    int deciding = Long.numberOfTrailingZeros(soleProbes) % Long.SIZE;
    if (zeros != 0 || !decrement(paired.word(spread, deciding), paired.mask(spread, deciding))) {
      return false;
    }
    for (int probe = 0; probe < paired.probes(); probe++) {
      if (probe != deciding) {
        decrement(paired.word(spread, probe), paired.mask(spread, probe));
      }
    }
    return true;
  }

  /** Lowers the counters that are not stuck, unless any is zero. */
  private boolean decrement(int word, long mask) {
    long seen;
    do {
      seen = get(word);
      if ((mask & ~Cells.nonZero(seen)) != 0) {
        return false;
      }
    } while (!compareAndSet(word, seen, seen - (mask & ~stuck(seen))));
    return true;
  }

  /** Returns 1 if any counter of the mask is exactly 1, and 0 otherwise. */
  private static long hasOne(long counters, long mask) {
    return -(mask & ~Cells.nonZero(counters ^ COUNTER_ONES)) >>> 63;
  }

  /** Returns the mask of the counters at 15. */
  private static long stuck(long counters) {
    long pairs = counters & (counters >>> 2);
    return pairs & (pairs >>> 1) & COUNTER_ONES;
  }

  int lowestCounter(long hash) {
    VarHandle.acquireFence();
    long spread = hash * multiplier;
    long lowest = STUCK;
    for (int probe = 0; probe < paired.probes(); probe++) {
      long counters = get(paired.word(spread, probe));
      for (long mask = paired.mask(spread, probe); mask != 0; mask &= mask - 1) {
        lowest = Math.min(lowest, (counters >>> Long.numberOfTrailingZeros(mask)) & STUCK);
      }
    }
    return (int) lowest;
  }

  long stuckCounters() {
    VarHandle.acquireFence();
    long count = 0;
    for (int word = 0; word < storedWords(); word++) {
      count += Long.bitCount(stuck(get(word)));
    }
    return count;
  }

  void add(CounterTable other) {
    VarHandle.acquireFence();
    for (int word = 0; word < storedWords(); word++) {
      long addend = other.get(word);
      long seen;
      do {
        seen = get(word);
      } while (addend != 0 && !compareAndSet(word, seen, saturatingSum(seen, addend)));
    }
  }

  /** Adds sixteen pairs of counters at once. The high bits go apart, so no carry crosses over. */
  static long saturatingSum(long a, long b) {
    long low = (a & ~HIGH_BITS) + (b & ~HIGH_BITS);
    long overflows = ((a & b) | ((a | b) & low)) & HIGH_BITS;
    return low | ((a | b) & HIGH_BITS) | ((overflows >>> 3) * STUCK);
  }

  CounterTable copy() {
    return new CounterTable(paired, multiplier, copyOfArray());
  }

  FlagTable flags() {
    VarHandle.acquireFence();
    return FlagTable.of(paired, multiplier, this::occupied);
  }
}
