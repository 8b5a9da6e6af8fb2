package io.bloomkit.internal.layout;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.testing.Significance;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.math3.stat.inference.ChiSquareTest;

class LayoutTest {
  private static final PairedLayout HUGE = Sizing.paired(Cells.BITS, 4_000_000_000L, 1e-5);

  @Example
  void wordsSpreadEvenlyFarPastTwoToThe32Bits() {
    for (Layout layout :
        List.of(
            HUGE,
            Sizing.paired(Cells.BITS, 13_000_000_000L, 0.01),
            Sizing.classic(14_000_000_000L, 0.01))) {
      assertTrue(layout.slots() > 1L << 36);
      long[] byRegion = new long[999];
      long[] byLowBits = new long[1024];
      for (int key = 0; key < 600_000; key++) {
        long spread = Hashes.ofLong(key) * Hashes.multiplier(0, 0);
        int word = layout.word(spread, key % layout.probes());
        byRegion[(int) ((long) word * byRegion.length / layout.words())]++;
        byLowBits[word % byLowBits.length]++;
      }
      assertUniform(byRegion);
      assertUniform(byLowBits);
    }
  }

  @Example
  void masksStayIndependentAmongKeysThatShareAWordOfAHugeTable() {
    long[] byMask = new long[64];
    for (int key = 0; key < 100_000; key++) {
      long sameTopBits = (0x12345678L << 32) | (Hashes.ofLong(key) >>> 32);
      long mask = HUGE.mask(sameTopBits, key % HUGE.probes());
      for (int bit = 0; bit < 64; bit++) {
        byMask[bit] += (mask >>> bit) & 1;
      }
    }
    assertUniform(byMask);
  }

  private static void assertUniform(long[] counts) {
    double[] even = new double[counts.length];
    Arrays.fill(even, 1);
    assertTrue(new ChiSquareTest().chiSquareTest(even, counts) > Significance.alpha());
  }

  @Property(seed = "60")
  void keyHasDistinctWordsInOneSegment(@ForAll long spread) {
    int[] words = IntStream.range(0, HUGE.probes()).map(i -> HUGE.word(spread, i)).toArray();
    assertEquals(words.length, Arrays.stream(words).distinct().count());
    for (int probe = 0; probe < words.length; probe++) {
      int inSegment = words[probe] - HUGE.segmentStart(probe / 2, HUGE.segment(spread));
      assertTrue(inSegment >= 0 && inSegment < HUGE.segmentWords(probe / 2));
    }
  }

  @Example
  void segmentsTileTheTableWithOddAndEvenProbes() {
    for (int probes = 2; probes <= 5; probes++) {
      PairedLayout layout = new PairedLayout(64, 3, probes, 3, 48);
      int next = 0;
      for (int line = 0; line < layout.lines(); line++) {
        for (int segment = 0; segment < layout.segments(); segment++) {
          assertEquals(next, layout.segmentStart(line, segment));
          next += layout.segmentWords(line);
        }
      }
      assertEquals(layout.words(), next);
    }
  }

  @Example
  void storedFiguresCannotOverflowTheWordIndex() {
    int mostSegments = Layout.MAX_WORDS / (3 << 15);
    assertEquals(
        (3L * mostSegments) << 15, new PairedLayout(64, 3, 3, mostSegments, 1 << 16).words());
    assertThrows(
        IllegalArgumentException.class,
        () -> new PairedLayout(64, 3, 3, mostSegments + 1, 1 << 16));
    assertThrows(IllegalArgumentException.class, () -> new PairedLayout(64, 3, 3, 1, 24));
  }

  @Example
  void modelDescribesEveryMaskTable() {
    for (int slots : new int[] {16, 64}) {
      for (int weight = 1; weight <= Masks.maxWeight(slots); weight++) {
        Masks masks = Masks.of(slots, weight);
        long[] table =
            IntStream.range(0, Masks.COUNT).mapToLong(i -> Masks.get(masks.start, i)).toArray();
        long[] touching = new long[weight + 1];
        long[] subsets = new long[weight + 1];
        for (long mask : table) {
          assertEquals(weight, Long.bitCount(mask));
          for (long subset = mask; subset != 0; subset = (subset - 1) & mask) {
            subsets[Long.bitCount(subset)]++;
            for (long other : table) {
              touching[Long.bitCount(subset)] += (other & subset) != 0 ? 1 : 0;
            }
          }
        }
        for (int t = 1; t <= weight; t++) {
          assertEquals(
              (double) touching[t] / subsets[t] / Masks.COUNT, masks.touchChance[t], 1e-12);
        }
      }
    }
  }
}
