package io.bloomkit.internal.table;

import io.bloomkit.internal.layout.Fill;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.PairedLayout;
import java.nio.ByteBuffer;

/**
 * A layout over stored words: the one implementation of lookup, for bits and counters, on the heap
 * and in buffers. Subclasses say only how a word is read.
 */
public abstract class Table {
  /** Tables up to 4 MiB stay in cache, where a prefetch pass only costs time. */
  private static final int CACHED_WORDS = 1 << 19;

  private static final int SAMPLE_KEYS = 16;

  protected final Layout layout;
  protected final long multiplier;

  /** The cache lines that a key visits, or 0 if the layout is not a {@link PairedLayout}. */
  protected final int lines;

  // Copied from a paired layout, because every object on a lookup's way costs it a load.
  protected final long partitionWords;
  protected final int maskTable;

  protected Table(Layout layout, long multiplier) {
    this.layout = layout;
    this.multiplier = multiplier;
    this.lines = layout instanceof PairedLayout paired ? paired.lines() : 0;
    this.partitionWords = lines == 0 ? 0 : paired().partitionWords();
    this.maskTable = lines == 0 ? 0 : paired().maskTable();
  }

  /** Returns zero if all slots of a mask are in use in one word of the layout. */
  protected abstract long lacking(int word, long mask);

  /** Loads the given words in a bare loop and returns anything that depends on them all. */
  protected abstract long load(int[] words, int count);

  /** Returns the number of slots in use. Only the first call reads the whole table. */
  protected abstract long occupied();

  /** The number of 64-bit words that the table takes in memory and in a file. */
  public abstract int storedWords();

  /** Copies some of the stored words to the start of a little-endian buffer. */
  public abstract void copyWords(int from, int count, ByteBuffer into);

  public final Layout layout() {
    return layout;
  }

  public final Fill fill() {
    return new Fill(layout, occupied());
  }

  private PairedLayout paired() {
    return (PairedLayout) layout;
  }

  protected final int firstWord(long spread, int line) {
    return line == 0
        ? PairedLayout.startWord(spread, partitionWords)
        : paired().firstWord(spread, line);
  }

  protected final boolean isPair(int line) {
    return line == 0 || paired().isPair(line);
  }

  protected final long firstMask(long choice) {
    return PairedLayout.firstMask(maskTable, choice);
  }

  protected final long secondMask(long choice) {
    return PairedLayout.secondMask(maskTable, choice);
  }

  /** Returns zero if all of a key's slots in one line are in use. */
  protected final long lackingInLine(long spread, int line) {
    int first = firstWord(spread, line);
    long choice = PairedLayout.choice(spread, line);
    long lacking = lacking(first, firstMask(choice));
    return isPair(line)
        ? lacking | lacking(PairedLayout.secondWord(first, choice), secondMask(choice))
        : lacking;
  }

  public boolean contains(long hash) {
    return hasSlots(hash * multiplier);
  }

  final boolean hasSlots(long spread) {
    // With one line the answer needs no branch, which at 50% hits would often guess wrong.
    if (lines == 1) {
      return lackingInLine(spread, 0) == 0;
    }
    return lines == 0
        ? firstLackingProbe(spread) == layout.probes()
        : lackingInLine(spread, 0) == 0 && hasLaterLines(spread);
  }

  /** Whether all of a key's slots after line 0 are in use. */
  protected final boolean hasLaterLines(long spread) {
    for (int line = 1; line < lines; line++) {
      if (lackingInLine(spread, line) != 0) {
        return false;
      }
    }
    return true;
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
   * order, and returns their number. Only the keys that pass one line go on to the next. If a
   * sample shows most keys to be absent, a test of just their first word comes first, which rules
   * out nine in ten of those.
   */
  public int findAll(Batch batch, int count) {
    if (lines == 0) {
      return findOneByOne(batch, count);
    }
    prefetchLine(0, batch.hashes, count, batch);
    int sample = Math.min(count, SAMPLE_KEYS);
    testFirstWords(batch.hashes, batch.lacking, 0, sample);
    boolean mostlyAbsent = 2 * listPassed(batch.lacking, batch.found, sample) < sample;
    if (mostlyAbsent) {
      testFirstWords(batch.hashes, batch.lacking, sample, count);
    } else {
      testLine(0, batch.hashes, batch.lacking, count);
    }
    int left = listPassed(batch.lacking, batch.found, count);
    for (int line = mostlyAbsent ? 0 : 1; line < lines && left > 0; line++) {
      left = keepPassing(line, batch, left);
    }
    return left;
  }

  private static int listPassed(long[] lacking, int[] found, int count) {
    int left = 0;
    for (int i = 0; i < count; i++) {
      found[left] = i;
      left += oneIfZero(lacking[i]);
    }
    return left;
  }

  /** Keeps in {@code batch.found} the keys that have their slots in one line. */
  private int keepPassing(int line, Batch batch, int count) {
    int[] found = batch.found;
    for (int i = 0; i < count; i++) {
      batch.candidates[i] = batch.hashes[found[i]];
    }
    if (line > 0) {
      prefetchLine(line, batch.candidates, count, batch);
    }
    testLine(line, batch.candidates, batch.lacking, count);
    int left = 0;
    for (int i = 0; i < count; i++) {
      found[left] = found[i];
      left += oneIfZero(batch.lacking[i]);
    }
    return left;
  }

  /*
   * The next two loops store what each key lacks. The writable tables override them with copies,
   * because the JIT inlines the call to lacking() only where it has seen at most two classes.
   */

  protected void testFirstWords(long[] hashes, long[] out, int from, int to) {
    long partitionWords = this.partitionWords;
    int maskTable = this.maskTable;
    for (int i = from; i < to; i++) {
      long spread = hashes[i] * multiplier;
      long mask = PairedLayout.firstMask(maskTable, PairedLayout.choice(spread, 0));
      out[i] = lacking(PairedLayout.startWord(spread, partitionWords), mask);
    }
  }

  protected void testLine(int line, long[] hashes, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = lackingInLine(hashes[i] * multiplier, line);
    }
  }

  final int findOneByOne(Batch batch, int count) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      if (contains(batch.hashes[i])) {
        batch.found[found++] = i;
      }
    }
    return found;
  }

  /** Has no branch, which at 50% hits would be mispredicted every other key. */
  protected static int oneIfZero(long bits) {
    return Long.numberOfLeadingZeros(bits) >>> 6;
  }

  /** Brings all lines of the first {@code count} hashes into cache, with many misses in flight. */
  public final void prefetch(Batch batch, int count) {
    for (int line = 0; line < lines; line++) {
      prefetchLine(line, batch.hashes, count, batch);
    }
  }

  private void prefetchLine(int line, long[] hashes, int count, Batch batch) {
    if (layout.words() > CACHED_WORDS) {
      int[] words = batch.words;
      for (int i = 0; i < count; i++) {
        words[i] = firstWord(hashes[i] * multiplier, line);
      }
      batch.sink = load(words, count);
    }
  }
}
