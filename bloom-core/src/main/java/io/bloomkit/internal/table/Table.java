package io.bloomkit.internal.table;

import io.bloomkit.internal.layout.Fill;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.PairedLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * A layout over stored words: the one implementation of lookup, for bits and counters, on the heap
 * and in buffers. Subclasses say only how a word is read.
 */
public abstract class Table {
  /** Tables up to 512 KiB stay in a core's own cache, where a prefetch pass only costs time. */
  private static final int CACHED_WORDS = 1 << 16;

  protected final Layout layout;
  protected final long multiplier;

  protected Table(Layout layout, long multiplier) {
    this.layout = layout;
    this.multiplier = multiplier;
  }

  /** Returns zero if all slots of a mask are in use in one word of the layout. */
  protected abstract long lacking(int word, long mask);

  /** Loads the given words in a bare loop and returns anything that depends on them all. */
  protected abstract long load(int[] words, int count);

  /**
   * Sets {@code out[i]} to {@link #lackingInLine} of {@code hashes[i]}. Each final subclass has its
   * own copy of this one-line loop, because only there can the JIT inline {@link #lacking} when
   * several kinds of table are live.
   */
  protected abstract void findLacking(
      PairedLayout paired, int line, long[] hashes, long[] out, int count);

  protected abstract long countOccupied();

  /** The number of 64-bit words that the table takes in memory and in a file. */
  public abstract int storedWords();

  /** Copies some of the stored words to the start of a little-endian buffer. */
  public abstract void copyWords(int from, int count, ByteBuffer into);

  public final Layout layout() {
    return layout;
  }

  public final Fill fill() {
    VarHandle.acquireFence();
    return new Fill(layout, countOccupied());
  }

  /** Returns zero if all of a key's slots in one line are in use. */
  protected final long lackingInLine(PairedLayout paired, long spread, int line) {
    int first = paired.firstWord(spread, line);
    long choice = PairedLayout.choice(spread, line);
    long lacking = lacking(first, paired.firstMask(choice));
    return paired.isPair(line)
        ? lacking | lacking(PairedLayout.secondWord(first, choice), paired.secondMask(choice, line))
        : lacking;
  }

  public final boolean contains(long hash) {
    // Words are read plainly; the fence stops the JIT from reusing what an earlier call read.
    VarHandle.acquireFence();
    long spread = hash * multiplier;
    if (layout instanceof PairedLayout paired) {
      long lacking = lackingInLine(paired, spread, 0);
      // With one line the answer needs no branch, which at 50% hits would often guess wrong.
      return paired.lines() == 1
          ? lacking == 0
          : lacking == 0 && firstLackingLine(paired, spread, 1) == paired.lines();
    }
    return firstLackingProbe(spread) == layout.probes();
  }

  /** Returns the number of lines if none lacks a slot. */
  protected final int firstLackingLine(PairedLayout paired, long spread, int from) {
    int line = from;
    while (line < paired.lines() && lackingInLine(paired, spread, line) == 0) {
      line++;
    }
    return line;
  }

  /** Returns the number of probes if none lacks a slot. */
  protected final int firstLackingProbe(long spread) {
    int probe = 0;
    while (probe < layout.probes()
        && lacking(layout.word(spread, probe), layout.mask(spread, probe)) == 0) {
      probe++;
    }
    return probe;
  }

  /**
   * Looks up the first {@code count} hashes, lists those found in {@code batch.found} in rising
   * order, and returns their number. Only the keys that pass one line go on to the next.
   */
  public final int findAll(Batch batch, int count) {
    if (!(layout instanceof PairedLayout paired)) {
      return findOneByOne(batch, count);
    }
    VarHandle.acquireFence();
    int[] found = batch.found;
    long[] lacking = batch.lacking;
    testLine(paired, 0, batch.hashes, count, batch);
    int alive = 0;
    for (int i = 0; i < count; i++) {
      found[alive] = i;
      alive += oneIfZero(lacking[i]);
    }
    for (int line = 1; line < paired.lines() && alive > 0; line++) {
      int tested = alive;
      for (int i = 0; i < tested; i++) {
        batch.candidates[i] = batch.hashes[found[i]];
      }
      testLine(paired, line, batch.candidates, tested, batch);
      alive = 0;
      for (int i = 0; i < tested; i++) {
        found[alive] = found[i];
        alive += oneIfZero(lacking[i]);
      }
    }
    return alive;
  }

  private void testLine(PairedLayout paired, int line, long[] hashes, int count, Batch batch) {
    prefetchLine(paired, line, hashes, count, batch);
    findLacking(paired, line, hashes, batch.lacking, count);
  }

  private int findOneByOne(Batch batch, int count) {
    int alive = 0;
    for (int i = 0; i < count; i++) {
      if (contains(batch.hashes[i])) {
        batch.found[alive++] = i;
      }
    }
    return alive;
  }

  /** Has no branch, which at 50% hits would be mispredicted every other key. */
  private static int oneIfZero(long bits) {
    return Long.numberOfLeadingZeros(bits) >>> 6;
  }

  /**
   * Brings all lines of the first {@code count} hashes into cache: atomic writes stall on a miss.
   */
  public final void prefetch(Batch batch, int count) {
    if (layout instanceof PairedLayout paired) {
      for (int line = 0; line < paired.lines(); line++) {
        prefetchLine(paired, line, batch.hashes, count, batch);
      }
    }
  }

  private void prefetchLine(PairedLayout paired, int line, long[] hashes, int count, Batch batch) {
    if (paired.words() > CACHED_WORDS) {
      int[] words = batch.words;
      for (int i = 0; i < count; i++) {
        words[i] = paired.firstWord(hashes[i] * multiplier, line);
      }
      batch.sink = load(words, count);
    }
  }
}
