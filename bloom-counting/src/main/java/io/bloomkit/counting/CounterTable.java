package io.bloomkit.counting;

import static io.bloomkit.internal.layout.Cells.COUNTER_HIGH_BITS;
import static io.bloomkit.internal.layout.Cells.COUNTER_ONES;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.PairedLayout;
import io.bloomkit.internal.table.FlagTable;
import io.bloomkit.internal.table.HeapTable;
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

  private final PairedLayout paired;

  CounterTable(PairedLayout layout, long multiplier, long[] array) {
    super(Cells.COUNTERS, layout, multiplier, array);
    this.paired = layout;
  }

  @Override
  protected long lacking(int word, long mask) {
    return Cells.borrows(get(word), mask);
  }

  @Override
  protected void findLacking(PairedLayout paired, int line, long[] hashes, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = lackingInLine(paired, hashes[i] * multiplier, line);
    }
  }

  /** Returns whether any of the key's counters was zero. */
  boolean put(long hash) {
    VarHandle.acquireFence();
    long spread = hash * multiplier;
    // Outside the loop, the line is a constant, and half the arithmetic folds away.
    long wasZero = putLine(spread, 0);
    if (paired.lines() > 1) {
      wasZero |= putLine(spread, 1);
      for (int line = 2; line < paired.lines(); line++) {
        wasZero |= putLine(spread, line);
      }
    }
    return wasZero != 0;
  }

  private long putLine(long spread, int line) {
    int first = paired.firstWord(spread, line);
    long choice = PairedLayout.choice(spread, line);
    long firstMask = paired.firstMask(choice);
    if (!paired.isPair(line)) {
      return increment(first, firstMask);
    }
    long secondMask = paired.secondMask(choice, line);
    return increment(first, firstMask)
        | increment(PairedLayout.secondWord(first, choice), secondMask);
  }

  /** Returns zero unless one of the counters was zero. */
  private long increment(int word, long mask) {
    long seen;
    do {
      seen = get(word);
    } while (!compareAndSet(word, seen, seen + movable(seen, mask)));
    return Cells.borrows(seen, mask);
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
    // Chosen before the lookup, which then sees any remove that has misled the choice.
    int deciding = isSole(spread, 0) ? 0 : firstSoleProbe(spread);
    if (!contains(hash)
        || !decrement(paired.word(spread, deciding), paired.mask(spread, deciding))) {
      return false;
    }
    removeLine(spread, 0, deciding);
    if (paired.lines() > 1) {
      removeLine(spread, 1, deciding);
      for (int line = 2; line < paired.lines(); line++) {
        removeLine(spread, line, deciding);
      }
    }
    return true;
  }

  /** Returns probe 0 if no later one is sole either. */
  private int firstSoleProbe(long spread) {
    for (int probe = 1; probe < paired.probes(); probe++) {
      if (isSole(spread, probe)) {
        return probe;
      }
    }
    return 0;
  }

  /** Whether any counter of a probe is below 2. */
  private boolean isSole(long spread, int probe) {
    return Cells.borrows(get(paired.word(spread, probe)), paired.mask(spread, probe) << 1) != 0;
  }

  private void removeLine(long spread, int line, int doneProbe) {
    int first = paired.firstWord(spread, line);
    long choice = PairedLayout.choice(spread, line);
    if (2 * line != doneProbe) {
      decrement(first, paired.firstMask(choice));
    }
    if (paired.isPair(line) && 2 * line + 1 != doneProbe) {
      decrement(PairedLayout.secondWord(first, choice), paired.secondMask(choice, line));
    }
  }

  /** Lowers the counters that are not stuck, unless any is zero. */
  private boolean decrement(int word, long mask) {
    long seen;
    do {
      seen = get(word);
      if (Cells.borrows(seen, mask) != 0) {
        return false;
      }
    } while (!compareAndSet(word, seen, seen - movable(seen, mask)));
    return true;
  }

  /** Takes the stuck counters out of a mask. Hardly any word has a counter above 7. */
  private static long movable(long counters, long mask) {
    return (counters & COUNTER_HIGH_BITS) == 0 ? mask : mask & ~stuck(counters);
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
    long low = (a & ~COUNTER_HIGH_BITS) + (b & ~COUNTER_HIGH_BITS);
    long overflows = ((a & b) | ((a | b) & low)) & COUNTER_HIGH_BITS;
    return low | ((a | b) & COUNTER_HIGH_BITS) | ((overflows >>> 3) * STUCK);
  }

  CounterTable copy() {
    return new CounterTable(paired, multiplier, copyOfArray());
  }

  FlagTable flags() {
    VarHandle.acquireFence();
    return FlagTable.of(paired, multiplier, word -> Cells.nonZero(get(word)));
  }
}
