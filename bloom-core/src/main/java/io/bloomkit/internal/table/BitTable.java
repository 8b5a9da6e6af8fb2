package io.bloomkit.internal.table;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Fill;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.PairedLayout;
import java.lang.invoke.VarHandle;

/*
 * Of the threads that put one key, one wins. Under the claim that is simply the first. In a shared
 * table, a put picks one word that it saw lacking bits, writes it after all the others, and wins only
 * if that write changes it. The winning write therefore completes the key, and after it no write of
 * that key can change anything.
 */

/** A table of bits that any number of threads can write. */
public final class BitTable extends HeapTable {

  public BitTable(Layout layout, long multiplier) {
    this(layout, multiplier, newArray(layout.words()));
  }

  public BitTable(Layout layout, long multiplier, long[] array) {
    super(Cells.BITS, layout, multiplier, array);
  }

  @Override
  protected long lacking(int word, long mask) {
    return mask & ~get(word);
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

  /** Returns true to at most one of the threads that put a hash, and only if it was absent. */
  public boolean put(long hash) {
    long spread = hash * multiplier;
    if (isShared()) {
      return putShared(spread);
    } else if (lines != 1) {
      return putInAnyLayout(spread);
    }
    // The usual layout. Its words are worked out before taking the claim, which is slow, so that
    // the processor can do both at once.
    int first = firstWord(spread, 0);
    long choice = PairedLayout.choice(spread, 0);
    int second = PairedLayout.secondWord(first, choice);
    long firstMask = firstMask(choice);
    long secondMask = secondMask(choice);
    if (!claim(spread)) {
      return putShared(spread);
    }
    try {
      long lacked = setClaimed(first, firstMask) | setClaimed(second, secondMask);
      endPut(spread);
      return lacked != 0;
    } catch (Throwable e) {
      state = FREE;
      throw e;
    }
  }

  private boolean putInAnyLayout(long spread) {
    if (!claim(spread)) {
      return putShared(spread);
    }
    try {
      long lacked = putClaimed(spread);
      endPut(spread);
      return lacked != 0;
    } catch (Throwable e) {
      state = FREE;
      throw e;
    }
  }

  /** Returns zero if the key was present. */
  private long putClaimed(long spread) {
    if (lines == 0) {
      return putProbes(spread, true) ? 1 : 0;
    }
    // Outside the loop, the line is a constant, and half the arithmetic folds away.
    long lacked = putLineClaimed(spread, 0);
    return lines == 1 ? lacked : lacked | putLaterLinesClaimed(spread);
  }

  private long putLaterLinesClaimed(long spread) {
    long lacked = putLineClaimed(spread, 1);
    for (int line = 2; line < lines; line++) {
      lacked |= putLineClaimed(spread, line);
    }
    return lacked;
  }

  private long putLineClaimed(long spread, int line) {
    int first = firstWord(spread, line);
    long choice = PairedLayout.choice(spread, line);
    long lacked = setClaimed(first, firstMask(choice));
    return isPair(line)
        ? lacked | setClaimed(PairedLayout.secondWord(first, choice), secondMask(choice))
        : lacked;
  }

  /** Returns the bits that were not set before. */
  private long setClaimed(int word, long mask) {
    long seen = get(word);
    replace(word, seen, seen | mask, true);
    return mask & ~seen;
  }

  private boolean putShared(long spread) {
    boolean won = putWordByWord(spread);
    // A put that finds its key there writes nothing, but its reads too must come before later ones.
    VarHandle.acquireFence();
    return won;
  }

  private boolean putWordByWord(long spread) {
    if (lines == 0) {
      return putProbes(spread, false);
    } else if (lines > 1) {
      if (lackingInLine(spread, 0) == 0) {
        return !hasLaterLines(spread) && putProbes(spread, false);
      }
      putLineShared(spread, 1);
      for (int line = 2; line < lines; line++) {
        putLineShared(spread, line);
      }
    }
    return putLineShared(spread, 0);
  }

  private boolean putLineShared(long spread, int line) {
    int first = firstWord(spread, line);
    long choice = PairedLayout.choice(spread, line);
    return isPair(line)
        ? putPairShared(
            first, firstMask(choice), PairedLayout.secondWord(first, choice), secondMask(choice))
        : setBits(first, firstMask(choice), false);
  }

  private boolean putPairShared(int first, long firstMask, int second, long secondMask) {
    long firstSeen = get(first);
    long secondSeen = get(second);
    if ((secondMask & ~secondSeen) == 0) {
      return setBits(first, firstMask, false);
    }
    // Writing bits that are there already is cheaper than a branch that guesses wrong.
    if (!replace(first, firstSeen, firstSeen | firstMask, false)) {
      setBits(first, firstMask, false);
    }
    return replace(second, secondSeen, secondSeen | secondMask, false)
        || setBits(second, secondMask, false);
  }

  /** The put that serves any layout. */
  private boolean putProbes(long spread, boolean claimed) {
    int deciding = firstLackingProbe(spread);
    if (deciding == layout.probes()) {
      return false;
    }
    int decidingWord = layout.word(spread, deciding);
    long decidingMask = layout.mask(spread, deciding);
    for (int probe = deciding + 1; probe < layout.probes(); probe++) {
      int word = layout.word(spread, probe);
      // Classic probes may coincide, and an early write would take the decision away.
      if (word == decidingWord) {
        decidingMask |= layout.mask(spread, probe);
      } else {
        setBits(word, layout.mask(spread, probe), claimed);
      }
    }
    return setBits(decidingWord, decidingMask, claimed);
  }

  /** Returns whether this call changed the word. */
  private boolean setBits(int word, long mask, boolean claimed) {
    while (true) {
      long seen = get(word);
      if ((mask & ~seen) == 0) {
        return false;
      }
      if (replace(word, seen, seen | mask, claimed)) {
        return true;
      }
    }
  }

  /** Puts the first {@code count} hashes. The result means nothing. */
  public int putAll(Batch batch, int count) {
    prefetch(batch, count);
    return write(this, BitTable::putBatch, batch, count);
  }

  /**
   * As {@link #putAll}. Lists the winning puts in {@code batch.found}, and returns their number.
   */
  public int putAndFindNew(Batch batch, int count) {
    prefetch(batch, count);
    return write(this, BitTable::putBatchAndFindNew, batch, count);
  }

  private int putBatch(Batch batch, int count, boolean claimed) {
    if (!claimed || lines == 0 || isCounted()) {
      return putBatchAndFindNew(batch, count, claimed);
    }
    setLineOfAll(0, batch.hashes, count);
    for (int line = 1; line < lines; line++) {
      setLineOfAll(line, batch.hashes, count);
    }
    return 0;
  }

  /** The loop of nearly every batch put, so it does nothing but set the bits. */
  private void setLineOfAll(int line, long[] hashes, int count) {
    long[] array = this.array;
    int maskTable = this.maskTable;
    for (int i = 0; i < count; i++) {
      long spread = hashes[i] * multiplier;
      int first = firstWord(spread, line);
      long choice = PairedLayout.choice(spread, line);
      array[PAD + first] |= PairedLayout.firstMask(maskTable, choice);
      if (isPair(line)) {
        array[PAD + PairedLayout.secondWord(first, choice)] |=
            PairedLayout.secondMask(maskTable, choice);
      }
    }
  }

  private int putBatchAndFindNew(Batch batch, int count, boolean claimed) {
    int fresh = 0;
    for (int i = 0; i < count; i++) {
      long spread = batch.hashes[i] * multiplier;
      batch.found[fresh] = i;
      fresh += claimed ? 1 - oneIfZero(putClaimed(spread)) : putShared(spread) ? 1 : 0;
    }
    return fresh;
  }

  public void unite(BitTable other) {
    combine(
        other,
        (ours, theirs) -> ours | theirs,
        (ours, theirs, from, to) -> {
          for (int i = from; i < to; i++) {
            ours[i] |= theirs[i];
          }
        });
  }

  public void intersect(BitTable other) {
    combine(
        other,
        (ours, theirs) -> ours & theirs,
        (ours, theirs, from, to) -> {
          for (int i = from; i < to; i++) {
            ours[i] &= theirs[i];
          }
        });
  }

  /** The fill that {@link #unite} would give. */
  public Fill fillOfUnion(BitTable other) {
    awaitSingleWrite();
    other.awaitSingleWrite();
    long occupied = 0;
    for (int word = 0; word < storedWords(); word++) {
      occupied += Long.bitCount(get(word) | other.get(word));
    }
    return new Fill(layout, occupied);
  }

  public BitTable copy() {
    return new BitTable(layout, multiplier, copyOfArray());
  }
}
