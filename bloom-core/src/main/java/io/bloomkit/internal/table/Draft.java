package io.bloomkit.internal.table;

import io.bloomkit.internal.layout.PairedLayout;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * An empty, private twin of a small table, for one long run of puts. Keys go into it with plain
 * writes, and it is merged at the end with one atomic write for each word, where the keys would
 * have taken several.
 */
final class Draft {
  /** 2 MiB, which is the most memory that a batch borrows. */
  private static final int MAX_WORDS = 1 << 18;

  /** All zero between runs. Held weakly, so that an idle pool keeps no memory. */
  private WeakReference<long[]> spare = new WeakReference<>(new long[0]);

  private long @Nullable [] words;
  private @Nullable BitTable target;

  /** Whether a run of this many keys would write each word twice or more. */
  static boolean suits(PairedLayout layout, int keys) {
    return layout.words() <= MAX_WORDS && (long) keys * layout.probes() >= 2L * layout.words();
  }

  void putAll(BitTable table, PairedLayout layout, long[] hashes, int count) {
    long[] into = words != null ? words : begin(table);
    for (int line = 0; line < layout.lines(); line++) {
      putLine(into, layout, table.multiplier, line, hashes, count);
    }
  }

  private long[] begin(BitTable table) {
    long[] empty = spare.get();
    if (empty == null || empty.length < table.layout.words()) {
      empty = new long[table.layout.words()];
      spare = new WeakReference<>(empty);
    }
    target = table;
    words = empty;
    return empty;
  }

  private static void putLine(
      long[] into, PairedLayout layout, long multiplier, int line, long[] hashes, int count) {
    for (int i = 0; i < count; i++) {
      long spread = hashes[i] * multiplier;
      int first = layout.firstWord(spread, line);
      long choice = PairedLayout.choice(spread, line);
      into[first] |= layout.firstMask(choice);
      into[PairedLayout.secondWord(first, choice)] |= layout.secondMask(choice, line);
    }
  }

  /** Ends the run, if there is one. */
  void merge() {
    BitTable table = target;
    long[] drafted = words;
    if (table != null && drafted != null) {
      target = null;
      words = null;
      for (int word = 0, end = table.layout.words(); word < end; word++) {
        table.setBits(word, drafted[word]);
        drafted[word] = 0;
      }
    }
  }
}
