package io.bloomkit.internal.table;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Layout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/*
 * Every writer first asks for the claim, and passes the answer down as "claimed": true means plain
 * writes, and false compare-and-set. Only a table's own loops run under the claim, never a funnel or
 * an iterator.
 */
/** A table whose words lie in one array. */
public abstract class HeapTable extends ClaimedTable {
  /**
   * Unused words at the front. A large array starts 16 bytes into a cache line under G1, and this
   * puts word 0 at the start of the next one.
   */
  public static final int PAD = 6;

  /** Work on the whole table takes the claim anew for each block of this many words. */
  private static final int BLOCK_WORDS = 1024;

  /** Up to 256 KiB, threads that put batches are faster in turns than at once. */
  private static final int SMALL_WORDS = 1 << 15;

  private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);

  /** A few writes. It takes its table and batch, so that one instance serves all calls. */
  protected interface Writer<T, A> {
    int write(T table, A argument, int number, boolean claimed);
  }

  private interface BlockWriter {
    void write(int from, int to, boolean claimed);
  }

  /*
   * The count costs nothing until someone asks for it. The first call reads the table a block at a
   * time, and from then on writers report their changes to the words already read. That is exact
   * under the claim. In a shared table, the changes to a word at the very moment that it is read may
   * be missed or counted twice.
   */
  /** The occupied slots in the first {@code words} words. */
  private static final class Count {
    final LongAdder ofSharedWriters = new LongAdder();
    long ofClaimedWriters;
    int words;
    volatile boolean complete;

    void add(long slots, boolean claimed) {
      if (claimed) {
        ofClaimedWriters += slots;
      } else if (slots != 0) {
        ofSharedWriters.add(slots);
      }
    }
  }

  private final Cells cells;
  final long[] array;
  private @Nullable Count count;

  /** Takes over an array from {@link #newArray}. */
  protected HeapTable(Cells cells, Layout layout, long multiplier, long[] array) {
    super(layout, multiplier);
    this.cells = cells;
    this.array = array;
  }

  public static long[] newArray(int storedWords) {
    return new long[PAD + storedWords];
  }

  @Override
  public final int storedWords() {
    return array.length - PAD;
  }

  protected final long get(int word) {
    return array[PAD + word];
  }

  /**
   * Changes a word, and returns false if another thread has changed it since it was {@code seen}.
   */
  protected final boolean replace(int word, long seen, long value, boolean claimed) {
    if (claimed) {
      array[PAD + word] = value;
    } else if (!ELEMENT.compareAndSet(array, PAD + word, seen, value)) {
      return false;
    }
    Count counted = count;
    if (counted != null && word < counted.words) {
      counted.add(cells.countOccupied(value) - cells.countOccupied(seen), claimed);
    }
    return true;
  }

  /** Whether writers must report their changes to the count, as {@link #replace} does. */
  final boolean isCounted() {
    return count != null;
  }

  /** Runs a writer, under the claim unless the table is shared, and returns what it returns. */
  protected static <T extends HeapTable, A> int write(
      T table, Writer<T, A> writer, A argument, int number) {
    if (!table.claimBatch(table.storedWords() <= SMALL_WORDS)) {
      return writer.write(table, argument, number, false);
    }
    try {
      return writer.write(table, argument, number, true);
    } finally {
      table.state = FREE;
    }
  }

  private void forEachBlock(BlockWriter writer) {
    for (long from = 0; from < storedWords(); from += BLOCK_WORDS) {
      write(this, HeapTable::writeBlock, writer, (int) from);
    }
  }

  private int writeBlock(BlockWriter writer, int from, boolean claimed) {
    writer.write(from, from + Math.min(BLOCK_WORDS, storedWords() - from), claimed);
    return 0;
  }

  /** A plain loop over words {@code from} to {@code to} of two arrays, which the JIT vectorises. */
  protected interface BlockCombiner {
    void combine(long[] ours, long[] theirs, int from, int to);
  }

  /** Sets every word from itself and the other table's. The two functions must agree. */
  protected final void combine(
      HeapTable other, LongBinaryOperator ofWords, BlockCombiner ofBlocks) {
    other.awaitSingleWrite();
    forEachBlock(
        (from, to, claimed) -> {
          if (claimed) {
            ofBlocks.combine(array, other.array, PAD + from, PAD + to);
          } else {
            for (int word = from; word < to; word++) {
              combineShared(word, other, ofWords);
            }
          }
        });
    forgetCount();
  }

  private void combineShared(int word, HeapTable other, LongBinaryOperator ofWords) {
    long seen;
    long value;
    do {
      seen = get(word);
      value = ofWords.applyAsLong(seen, other.get(word));
    } while (value != seen && !replace(word, seen, value, false));
  }

  public final void clear() {
    forEachBlock((from, to, claimed) -> Arrays.fill(array, PAD + from, PAD + to, 0));
    VarHandle.fullFence();
    forgetCount();
  }

  @Override
  protected final long occupied() {
    awaitSingleWrite();
    Count counted = count;
    if (counted == null || !counted.complete) {
      counted = countAll();
    }
    return Math.max(0, counted.ofClaimedWriters + counted.ofSharedWriters.sum());
  }

  private synchronized Count countAll() {
    if (count != null && count.complete) {
      return count;
    }
    Count fresh = new Count();
    count = fresh;
    forEachBlock(
        (from, to, claimed) -> {
          long slots = 0;
          for (int word = from; word < to; word++) {
            slots += cells.countOccupied(get(word));
            fresh.words = word + 1;
            if (!claimed) {
              // Other writers must learn of each word as it is read, or their changes go missing.
              VarHandle.releaseFence();
            }
          }
          fresh.add(slots, claimed);
        });
    fresh.complete = true;
    return fresh;
  }

  private synchronized void forgetCount() {
    count = null;
  }

  protected final long[] copyOfArray() {
    awaitSingleWrite();
    return array.clone();
  }

  @Override
  protected long load(int[] words, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += get(words[i]);
    }
    return sum;
  }

  @Override
  public final void copyWords(int from, int count, ByteBuffer into) {
    awaitSingleWrite();
    into.asLongBuffer().put(array, PAD + from, count);
  }
}
