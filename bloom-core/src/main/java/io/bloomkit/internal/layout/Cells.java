package io.bloomkit.internal.layout;

/** What the slots of a table are, and how they are packed into stored words. */
public enum Cells {
  /** 64 bits to a word. */
  BITS(64),
  /** Sixteen 4-bit counters to a word. */
  COUNTERS(16),
  /** One bit for each counter: stored word i holds counter word 4i + j in bit j of each nibble. */
  FLAGS(16);

  /** The lowest bit of every nibble, which stands for its counter in masks. */
  public static final long COUNTER_ONES = 0x1111111111111111L;

  public static final long COUNTER_HIGH_BITS = COUNTER_ONES << 3;

  private final int slotsPerWord;

  Cells(int slotsPerWord) {
    this.slotsPerWord = slotsPerWord;
  }

  public int slotsPerWord() {
    return slotsPerWord;
  }

  public int storedWords(Layout layout) {
    return this == FLAGS ? layout.words() / 4 : layout.words();
  }

  /** Returns the mask of the counters above zero. */
  public static long nonZero(long counters) {
    long pairs = counters | (counters >>> 2);
    return (pairs | (pairs >>> 1)) & COUNTER_ONES;
  }

  /** Returns zero unless lowering the counters of a mask would borrow: that is, one is zero. */
  public static long borrows(long counters, long mask) {
    return (counters - mask) & ~counters & COUNTER_HIGH_BITS;
  }

  /** Returns zero if a stored word flags all of a mask's counters in counter word {@code index}. */
  public static long lackingFlags(long stored, int index, long mask) {
    return mask & ~(stored >>> (index & 3));
  }

  /** Returns how many slots of a stored word are in use. */
  public int countOccupied(long stored) {
    return Long.bitCount(this == COUNTERS ? nonZero(stored) : stored);
  }
}
