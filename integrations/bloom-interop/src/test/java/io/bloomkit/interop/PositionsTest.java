package io.bloomkit.interop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.internal.layout.Layout;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Covers the sizes that are too large to compare with the real libraries. */
class PositionsTest {
  @Property(seed = "1", tries = 5000)
  void multiplyingEqualsDividing(
      @ForAll @IntRange(min = 1, max = Layout.MAX_WORDS) int words, @ForAll long near) {
    long bits = 64L * words;
    long multiple = near / bits * bits;
    for (long probe : new long[] {near, multiple - 1, multiple, ~multiple}) {
      assertEquals(
          (probe & Long.MAX_VALUE) % bits, new Positions(Format.GUAVA_64, words).of(probe));
      assertEquals(
          (probe < 0 ? ~probe : probe) % bits, new Positions(Format.SPARK_V2, words).of(probe));
      int narrow = (int) probe;
      assertEquals(
          (narrow < 0 ? ~narrow : narrow) % bits,
          new Positions(Format.SPARK_V1, words).of(Probes.narrow(narrow, 0).first()));
    }
  }
}
