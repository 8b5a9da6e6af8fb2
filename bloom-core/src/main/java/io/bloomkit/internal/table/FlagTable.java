package io.bloomkit.internal.table;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Layout;
import java.util.function.IntToLongFunction;

/** A read-only table that records which counters of a counting table were above zero. */
public final class FlagTable extends HeapTable {
  public FlagTable(Layout layout, long multiplier, long[] array) {
    super(Cells.FLAGS, layout, multiplier, array);
  }

  /** Packs the masks of occupied counters that {@code occupied} gives for each word. */
  public static FlagTable of(Layout layout, long multiplier, IntToLongFunction occupied) {
    long[] array = newArray(Cells.FLAGS.storedWords(layout));
    for (int word = 0; word < layout.words(); word++) {
      array[PAD + (word >>> 2)] |= occupied.applyAsLong(word) << (word & 3);
    }
    return new FlagTable(layout, multiplier, array);
  }

  @Override
  protected long lacking(int word, long mask) {
    return Cells.lackingFlags(get(word >>> 2), word, mask);
  }

  @Override
  protected long load(int[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] >>>= 2;
    }
    return super.load(words, count);
  }
}
