package io.bloomkit.internal.layout;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * The 2,048 masks from which a key picks its slots in one word. Looking a mask up takes two
 * instructions where building it takes ten. The tables are part of the file format.
 *
 * <p>Each table uses every slot equally often and every pair of slots nearly so, which keeps the
 * cost of a finite table below 2% of memory and lets three numbers describe it to the rate model.
 */
final class Masks {
  static final int COUNT = 2048;
  static final int MAX_WEIGHT = 3;

  private static final AtomicReferenceArray<Masks> BUILT =
      new AtomicReferenceArray<>(2 * MAX_WEIGHT);

  /**
   * All tables, end to end. In one constant array a mask costs no load of the array's address and,
   * since the JIT can bound the index, no check of it.
   */
  private static final long[] TABLES = new long[8 * COUNT];

  /** Where this table starts in {@link #TABLES}. */
  final int start;

  final int slotsPerWord;

  /** The number of slots in each mask. */
  final int weight;

  /** At index t: the chance that one mask touches any of t given slots of another. */
  final double[] touchChance;

  static int maxWeight(int slotsPerWord) {
    return slotsPerWord == Long.SIZE ? MAX_WEIGHT : 2;
  }

  static Masks of(int slotsPerWord, int weight) {
    int index = (slotsPerWord == Long.SIZE ? 0 : MAX_WEIGHT) + weight - 1;
    if (BUILT.get(index) == null) {
      BUILT.compareAndSet(index, null, new Masks(slotsPerWord, weight, index * COUNT));
    }
    return BUILT.get(index);
  }

  /**
   * Returns the mask with this number, from 0 to 2047, of the table that begins at {@code start}.
   */
  static long get(int start, int number) {
    return TABLES[(start & (7 * COUNT)) + number];
  }

  /** Threads that race to build a table write the same values. */
  private Masks(int slotsPerWord, int weight, int start) {
    this.start = start;
    this.slotsPerWord = slotsPerWord;
    this.weight = weight;
    int slotWidth = Long.SIZE / slotsPerWord;
    for (int i = 0; i < COUNT; i++) {
      TABLES[start + i] = Long.rotateLeft(pattern(i / slotsPerWord, slotWidth), i * slotWidth);
    }
    double one = (double) weight / slotsPerWord;
    double both = weight == 1 ? 0 : pairChance();
    touchChance = new double[] {0, one, 2 * one - both, 3 * one - 3 * both + 1.0 / COUNT};
  }

  private long pattern(int number, int slotWidth) {
    return switch (weight) {
      case 1 -> 1L;
      case 2 -> 1L | (1L << ((1 + number % (slotsPerWord - 1)) * slotWidth));
      default -> {
        int gap = number < 16 ? number + 1 : number;
        yield 1L | (1L << gap) | (1L << (gap + number + 1));
      }
    };
  }

  /** The chance that one mask holds both of two given slots of another. */
  private double pairChance() {
    // Every rotation is present, so only the distance between two slots matters.
    long[] pairsAtDistance = new long[Long.SIZE];
    for (int i = 0; i < COUNT; i += slotsPerWord) {
      long mask = get(start, i);
      for (int distance = 1; distance < Long.SIZE; distance++) {
        pairsAtDistance[distance] += Long.bitCount(mask & Long.rotateLeft(mask, distance));
      }
    }
    long pairs = 0;
    long sharedPairs = 0;
    for (long count : pairsAtDistance) {
      pairs += count;
      sharedPairs += count * count;
    }
    return (double) sharedPairs / (double) pairs / COUNT;
  }
}
