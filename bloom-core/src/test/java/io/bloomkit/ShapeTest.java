package io.bloomkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.stats.Theory;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.function.Executable;

class ShapeTest {
  @Property(seed = "30", tries = 500)
  void predictionIsWithinTheRequest(
      @ForAll @IntRange(max = 210) int size, @ForAll @IntRange(min = 1, max = 400) int tightness) {
    long keys = (long) Math.exp(size / 10.0);
    double fpp = Math.max(Math.exp(-tightness / 10.0), (double) keys * 0x1p-63);
    Shape shape = Shape.of(keys, fpp);
    assertTrue(shape.predictedFpp(keys) <= fpp);
    assertTrue(shape.predictedFpp(2 * keys) > shape.predictedFpp(keys));
    assertEquals(0, shape.predictedFpp(0));
    assertTrue(Shape.classic(keys, fpp).predictedFpp(keys) <= fpp);
  }

  @Property(seed = "32", tries = 300)
  void classicKeepsTheRequestByItsExactRateHoweverSmall(
      @ForAll @IntRange(min = 1, max = 300) int keys,
      @ForAll @IntRange(min = 1, max = 300) int tightness) {
    double fpp = Math.exp(-tightness / 10.0);
    Shape shape = Shape.classic(keys, fpp);
    assertTrue(Theory.exactRate(shape.bits(), keys, shape.bitsSetPerKey()) <= fpp);
  }

  @Example
  void requestNeverGetsTheAnswerToTheOneBefore() {
    for (Runnable before :
        List.<Runnable>of(
            () -> Shape.of(5000, 0.01),
            () -> Shape.of(50_000, 0.1),
            () -> Sizing.paired(Cells.COUNTERS, 50_000, 0.01))) {
      Shape.of(1, 0.5);
      Shape expected = Shape.of(50_000, 0.01);
      before.run();
      assertEquals(expected, Shape.of(50_000, 0.01));
    }
  }

  @Example
  void noKeysCountAsOne() {
    assertEquals(Shape.of(1, 0.01), Shape.of(0, 0.01));
    assertEquals(Shape.classic(1, 0.01), Shape.classic(0, 0.01));
  }

  @Example
  void classicBitsRoundUpToWholeWords() {
    assertEquals(8, Shape.classic(1, 64, 1).sizeInBytes());
    assertEquals(16, Shape.classic(1, 65, 1).sizeInBytes());
  }

  @Example
  void billionsOfKeysCountHashCollisionsIn() {
    Shape shape = Shape.of(2_500_000_000L, 1e-9);
    assertTrue(shape.bits() > 1L << 36);
    assertTrue(shape.predictedFpp(2_500_000_000L) > 2.5e9 * 0x1p-64);
    assertTrue(shape.predictedFpp(2_500_000_000L) <= 1e-9);
    assertEquals(13_000_000_000L, Shape.of(13_000_000_000L, 0.01).expectedKeys());
  }

  @Property(seed = "31", tries = 200)
  void budgetIsKeptAndWellSpent(@ForAll @IntRange(min = 1, max = 50_000_000) int keys) {
    Shape byRate = Shape.of(keys, 1e-3);
    Shape byBytes = Shape.ofBytes(keys, byRate.sizeInBytes());
    assertTrue(byBytes.sizeInBytes() <= byRate.sizeInBytes());
    assertTrue(byBytes.fpp() <= 1.05e-3);
    assertEquals(byBytes.predictedFpp(keys), byBytes.fpp());
  }

  @Example
  void bitsPerKeyGivesThatSize() {
    assertEquals(3_072_000, Shape.ofBitsPerKey(307_200, 10).bits());
    assertEquals(64, Shape.ofBitsPerKey(1, 10).sizeInBytes());
  }

  @Example
  void classicFollowsTheTextbook() {
    Shape shape = Shape.classic(1_000_000, 0.01);
    assertEquals(7, shape.bitsSetPerKey());
    // The textbook's m for a whole k: -kn / ln(1 - p^(1/k)).
    assertEquals(-7e6 / Math.log1p(-Math.pow(0.01, 1 / 7.0)), (double) shape.bits(), 10);
    assertEquals(0.0216, Shape.classic(1000, 8000, 6).fpp(), 0.00005);
    assertEquals(0.000459, Shape.classic(1000, 16_000, 11).fpp(), 0.0000005);
    assertEquals(16, Shape.classic(5, 65, 3).sizeInBytes());
  }

  @Example
  void equalityCoversEveryField() {
    assertEquals(Shape.of(100, 0.01), Shape.of(100, 0.01));
    assertEquals(Shape.of(100, 0.01).hashCode(), Shape.of(100, 0.01).hashCode());
    assertNotEquals(Shape.of(1, 0.01), Shape.of(2, 0.01));
    assertNotEquals(Shape.of(1, 0.01), Shape.of(1, 0.02));
    assertNotEquals(Shape.of(1, 0.01), Shape.classic(1, 0.01));
  }

  @Example
  void impossibleRequestsNameTheLimit() {
    assertRefused("64-bit hash", () -> Shape.of(1_000_000, 1e-14));
    assertRefused("64-bit hash", () -> Shape.classic(1, Double.MIN_VALUE));
    assertRefused("16 GiB", () -> Shape.of(15_000_000_000L, 0.01));
    assertRefused("16 GiB", () -> Shape.classic(15_000_000_000L, 0.01));
    assertRefused("from 64 to", () -> Shape.ofBytes(10, 63));
    assertRefused("from 64 to", () -> Shape.ofBytes(10, 1L << 34));
    assertRefused("NaN", () -> Shape.ofBitsPerKey(10, Double.NaN));
    assertRefused("from 1 to 255", () -> Shape.classic(10, 100, 0));
    assertRefused("bits (m) is 0", () -> Shape.classic(10, 0, 1));
    assertRefused("at least 1", () -> Shape.classic(0, 100, 1));
    assertRefused("at least 0", () -> Shape.of(1, 0.1).predictedFpp(-1));
  }

  private static void assertRefused(String cause, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
