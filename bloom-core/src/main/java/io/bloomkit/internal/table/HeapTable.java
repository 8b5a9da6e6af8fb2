package io.bloomkit.internal.table;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Layout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A table whose words lie in one array. */
public abstract class HeapTable extends Table {
  /**
   * Unused words at the front. A large array starts 16 bytes into a cache line under G1, and this
   * puts word 0 at the start of the next one.
   */
  public static final int PAD = 6;

  private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);

  private final Cells cells;
  private final long[] array;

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

  protected final boolean compareAndSet(int word, long expected, long value) {
    return ELEMENT.compareAndSet(array, PAD + word, expected, value);
  }

  protected final long[] copyOfArray() {
    VarHandle.acquireFence();
    return array.clone();
  }

  public final void clear() {
    Arrays.fill(array, 0);
    VarHandle.fullFence();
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
  protected final long countOccupied() {
    long count = 0;
    for (long stored : array) {
      count += cells.countOccupied(stored);
    }
    return count;
  }

  @Override
  public final void copyWords(int from, int count, ByteBuffer into) {
    VarHandle.acquireFence();
    into.asLongBuffer().put(array, PAD + from, count);
  }
}
