package io.bloomkit.counting;

import static io.bloomkit.internal.layout.Cells.COUNTER_HIGH_BITS;
import static io.bloomkit.internal.layout.Cells.COUNTER_ONES;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.PairedLayout;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.internal.table.FlagTable;
import io.bloomkit.internal.table.HeapTable;
import java.lang.invoke.VarHandle;

/*
 * A mask has a 1 in the lowest bit of each counter that it picks, so adding or subtracting it steps
 * them all in one write. The counters of one key are distinct, and those that would
 * overflow or borrow are taken out of the mask first.
 *
 * Once a counter reaches 15, nobody knows how many keys rest on it, so it is never lowered again.
 * That costs some accuracy and no key.
 */

/** A table of 4-bit counters that any number of threads can change. */
final class CounterTable extends HeapTable {
  static final int STUCK = 15;

  CounterTable(Layout layout, long multiplier, long[] array) {
    super(Cells.COUNTERS, layout, multiplier, array);
  }

  @Override
  protected long lacking(int word, long mask) {
    return Cells.borrows(get(word), mask);
  }

  @Override
  protected void testFirstWords(long[] hashes, long[] out, int from, int to) {
    long partitionWords = this.partitionWords;
    int maskTable = this.maskTable;
    for (int i = from; i < to; i++) {
      long spread = hashes[i] * multiplier;
      long mask = PairedLayout.firstMask(maskTable, PairedLayout.choice(spread, 0));
      out[i] = lacking(PairedLayout.startWord(spread, partitionWords), mask);
    }
  }

  @Override
  protected void testLine(int line, long[] hashes, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = lackingInLine(hashes[i] * multiplier, line);
    }
  }

  /** Returns whether any of the key's counters was zero. */
  boolean put(long hash) {
    long spread = hash * multiplier;
    if (!claim(spread)) {
      return step(spread, true, false) != 0;
    }
    try {
      long wasZero = step(spread, true, true);
      endPut(spread);
      return wasZero != 0;
    } catch (Throwable e) {
      state = FREE;
      throw e;
    }
  }

  /** Returns false, and changes nothing, if the key is definitely absent. */
  boolean remove(long hash) {
    long spread = hash * multiplier;
    if (!claim(KEYLESS)) {
      return removeShared(spread);
    }
    try {
      boolean removed = removeClaimed(spread);
      endRemove();
      return removed;
    } catch (Throwable e) {
      state = FREE;
      throw e;
    }
  }

  /** Lists in {@code batch.found} the hashes that were absent, and returns their number. */
  int putAndFindNew(Batch batch, int count) {
    prefetch(batch, count);
    return write(this, CounterTable::putBatchAndFindNew, batch, count);
  }

  /** Puts the first {@code count} hashes. The result means nothing. */
  int putAll(Batch batch, int count) {
    prefetch(batch, count);
    return write(this, CounterTable::putBatch, batch, count);
  }

  /** Returns how many of the first {@code count} hashes were removed. */
  int removeAll(Batch batch, int count) {
    prefetch(batch, count);
    return write(this, CounterTable::removeBatch, batch, count);
  }

  private int putBatch(Batch batch, int count, boolean claimed) {
    if (!claimed) {
      return putBatchAndFindNew(batch, count, false);
    }
    incrementLineOfAll(0, batch.hashes, count);
    for (int line = 1; line < lines; line++) {
      incrementLineOfAll(line, batch.hashes, count);
    }
    return 0;
  }

  private void incrementLineOfAll(int line, long[] hashes, int count) {
    for (int i = 0; i < count; i++) {
      stepLine(hashes[i] * multiplier, line, true, true);
    }
  }

  private int putBatchAndFindNew(Batch batch, int count, boolean claimed) {
    int fresh = 0;
    for (int i = 0; i < count; i++) {
      batch.found[fresh] = i;
      fresh += 1 - oneIfZero(step(batch.hashes[i] * multiplier, true, claimed));
    }
    return fresh;
  }

  private int removeBatch(Batch batch, int count, boolean claimed) {
    int removed = 0;
    for (int i = 0; i < count; i++) {
      long spread = batch.hashes[i] * multiplier;
      removed += (claimed ? removeClaimed(spread) : removeShared(spread)) ? 1 : 0;
    }
    return removed;
  }

  /** Raises or lowers each of a key's counters. Returns zero unless one of them was zero. */
  private long step(long spread, boolean up, boolean claimed) {
    // Outside the loop, the line is a constant, and half the arithmetic folds away.
    long wasZero = stepLine(spread, 0, up, claimed);
    if (lines > 1) {
      wasZero |= stepLine(spread, 1, up, claimed);
      for (int line = 2; line < lines; line++) {
        wasZero |= stepLine(spread, line, up, claimed);
      }
    }
    return wasZero;
  }

  private long stepLine(long spread, int line, boolean up, boolean claimed) {
    int first = firstWord(spread, line);
    long choice = PairedLayout.choice(spread, line);
    long firstMask = firstMask(choice);
    if (!isPair(line)) {
      return stepWord(first, firstMask, up, claimed);
    }
    long secondMask = secondMask(choice);
    return stepWord(first, firstMask, up, claimed)
        | stepWord(PairedLayout.secondWord(first, choice), secondMask, up, claimed);
  }

  private long stepWord(int word, long mask, boolean up, boolean claimed) {
    long seen;
    long change;
    do {
      seen = get(word);
      change = movable(seen, mask, claimed);
    } while (!replace(word, seen, up ? seen + change : seen - change, claimed));
    return Cells.borrows(seen, mask);
  }

  /** The lookup of {@link #contains}, with line 1 outside the loop, which speeds up removes. */
  private boolean has(long spread) {
    return lackingInLine(spread, 0) == 0
        && (lines == 1 || (lackingInLine(spread, 1) == 0 && (lines == 2 || hasLaterLines(spread))));
  }

  private boolean removeClaimed(long spread) {
    if (!has(spread)) {
      return false;
    }
    step(spread, false, true);
    return true;
  }

  /**
   * Removing a key more often than it was put breaks the rules, but two threads that both try
   * should do as little harm as possible. Both may find it present. So each starts with the first
   * word in which the key holds a counter alone, and the one that finds that counter at zero gives
   * up before it has lowered any that other keys share.
   */
  private boolean removeShared(long spread) {
    int deciding = isSole(spread, 0) ? 0 : firstSoleProbe(spread);
    // Another remove of this key may have changed the counters just read. The lookup comes after
    // them, so that it then finds the key absent.
    VarHandle.acquireFence();
    if (!has(spread) || !decrement(layout.word(spread, deciding), layout.mask(spread, deciding))) {
      return false;
    }
    removeLine(spread, 0, deciding);
    if (lines > 1) {
      removeLine(spread, 1, deciding);
      for (int line = 2; line < lines; line++) {
        removeLine(spread, line, deciding);
      }
    }
    return true;
  }

  /** The first probe after 0 in which the key holds a counter alone, or 0 if there is none. */
  private int firstSoleProbe(long spread) {
    for (int probe = 1; probe < layout.probes(); probe++) {
      if (isSole(spread, probe)) {
        return probe;
      }
    }
    return 0;
  }

  /** Whether any counter of a probe is below 2. */
  private boolean isSole(long spread, int probe) {
    return Cells.borrows(get(layout.word(spread, probe)), layout.mask(spread, probe) << 1) != 0;
  }

  private void removeLine(long spread, int line, int doneProbe) {
    int first = firstWord(spread, line);
    long choice = PairedLayout.choice(spread, line);
    if (2 * line != doneProbe) {
      decrement(first, firstMask(choice));
    }
    if (isPair(line) && 2 * line + 1 != doneProbe) {
      decrement(PairedLayout.secondWord(first, choice), secondMask(choice));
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
    } while (!replace(word, seen, seen - movable(seen, mask, false), false));
    return true;
  }

  /** Takes the stuck counters out of a mask. */
  private static long movable(long counters, long mask, boolean claimed) {
    // An atomic write waits for its value, so there a test for the usual case pays.
    return !claimed && (counters & COUNTER_HIGH_BITS) == 0 ? mask : mask & ~stuck(counters);
  }

  /** Returns the mask of the counters at 15. */
  private static long stuck(long counters) {
    long pairs = counters & (counters >>> 2);
    return pairs & (pairs >>> 1) & COUNTER_ONES;
  }

  int lowestCounter(long hash) {
    awaitSingleWrite();
    long spread = hash * multiplier;
    long lowest = STUCK;
    for (int probe = 0; probe < layout.probes(); probe++) {
      long counters = get(layout.word(spread, probe));
      for (long mask = layout.mask(spread, probe); mask != 0; mask &= mask - 1) {
        lowest = Math.min(lowest, (counters >>> Long.numberOfTrailingZeros(mask)) & STUCK);
      }
    }
    return (int) lowest;
  }

  long stuckCounters() {
    awaitSingleWrite();
    long count = 0;
    for (int word = 0; word < storedWords(); word++) {
      count += Long.bitCount(stuck(get(word)));
    }
    return count;
  }

  void add(CounterTable other) {
    combine(
        other,
        CounterTable::saturatingSum,
        (ours, theirs, from, to) -> {
          for (int i = from; i < to; i++) {
            ours[i] = saturatingSum(ours[i], theirs[i]);
          }
        });
  }

  /** Adds sixteen pairs of counters at once. The high bits go apart, so no carry crosses over. */
  static long saturatingSum(long a, long b) {
    long low = (a & ~COUNTER_HIGH_BITS) + (b & ~COUNTER_HIGH_BITS);
    long overflows = ((a & b) | ((a | b) & low)) & COUNTER_HIGH_BITS;
    return low | ((a | b) & COUNTER_HIGH_BITS) | ((overflows >>> 3) * STUCK);
  }

  CounterTable copy() {
    return new CounterTable(layout, multiplier, copyOfArray());
  }

  FlagTable flags() {
    awaitSingleWrite();
    return FlagTable.of(layout, multiplier, word -> Cells.nonZero(get(word)));
  }
}
