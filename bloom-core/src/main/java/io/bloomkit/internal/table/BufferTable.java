package io.bloomkit.internal.table;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Layout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A read-only table over stored bytes, cut into chunks because a buffer ends at 2 GiB. */
public final class BufferTable extends Table {
  private static final int CHUNK_SHIFT = 27;
  private static final int CHUNK_WORDS = 1 << CHUNK_SHIFT;
  public static final int CHUNK_BYTES = CHUNK_WORDS * Long.BYTES;

  /** Unlike getLong, this is no virtual call, whatever kinds of buffer are live. */
  private static final VarHandle WORD =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final Cells cells;
  private final ByteBuffer[] chunks;
  private final ByteBuffer firstChunk;
  private volatile long occupied = -1;

  /** Takes chunks that start at index 0; all but the last hold CHUNK_BYTES. */
  public BufferTable(Cells cells, Layout layout, long multiplier, ByteBuffer[] chunks) {
    super(layout, multiplier);
    this.cells = cells;
    this.chunks = chunks;
    this.firstChunk = chunks[0];
  }

  private long get(int word) {
    return word < CHUNK_WORDS
        ? (long) WORD.get(firstChunk, word * Long.BYTES)
        : (long) WORD.get(chunks[word >>> CHUNK_SHIFT], (word & (CHUNK_WORDS - 1)) * Long.BYTES);
  }

  @Override
  protected long lacking(int word, long mask) {
    return cells == Cells.BITS ? mask & ~get(word) : lackingCounters(word, mask);
  }

  private long lackingCounters(int word, long mask) {
    return cells == Cells.FLAGS
        ? Cells.lackingFlags(get(word >>> 2), word, mask)
        : Cells.borrows(get(word), mask);
  }

  @Override
  protected long load(int[] words, int count) {
    int shift = cells == Cells.FLAGS ? 2 : 0;
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += get(words[i] >>> shift);
    }
    return sum;
  }

  @Override
  protected long occupied() {
    if (occupied < 0) {
      long count = 0;
      for (int word = 0, end = storedWords(); word < end; word++) {
        count += cells.countOccupied(get(word));
      }
      occupied = count;
    }
    return occupied;
  }

  @Override
  public int storedWords() {
    return cells.storedWords(layout);
  }

  @Override
  public void copyWords(int from, int count, ByteBuffer into) {
    for (int i = 0; i < count; i++) {
      into.putLong(i * Long.BYTES, get(from + i));
    }
  }
}
