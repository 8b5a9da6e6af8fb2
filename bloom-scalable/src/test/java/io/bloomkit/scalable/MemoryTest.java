package io.bloomkit.scalable;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.internal.format.Header.Part;
import io.bloomkit.internal.layout.Sizing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;

/** Memory follows the keys, at a rate of 1%. */
class MemoryTest {
  private static final double FPP = 0.01;
  private static final int STEPS_PER_WINDOW = 32;

  /** Memory for each key peaks with the first key of a stage, so those counts stand for all. */
  @Property(seed = "271", tries = 300)
  void scalableFilterTakesAtMost48BitsAKey(@ForAll @DoubleRange(min = 0, max = 8) double digits) {
    long initial = Math.round(Math.pow(10, digits));
    StagePlan plan = new StagePlan(FPP, Scaling.defaults().growth);
    List<Part> stages = new ArrayList<>(List.of(plan.first(initial)));
    for (long keys = initial; keys < 10_000_000_000L; ) {
      long bytes = ScalableBloomFilter.sizeInBytes(initial, FPP, Scaling.defaults(), keys);
      assertTrue(bytes <= 48 / 8 * keys + 256, bytes + " bytes for " + keys);
      assertTrue(
          stages.stream().mapToDouble(stage -> stage.layout().rate((double) stage.capacity())).sum()
              < FPP);
      keys = StagePlan.capacity(stages) + 1;
      stages.add(plan.next(stages));
    }
  }

  @Property(seed = "272", tries = 20)
  void realFilterHasThePlannedSizeAfterEveryPut(@ForAll @IntRange(min = 1, max = 300) int initial) {
    ScalableBloomFilter<Long> filter = ScalableBloomFilter.create(longFunnel(), initial, FPP);
    for (long key = 0; key < 3000; key++) {
      if (filter.putLong(key)) {
        long keys = filter.approximateElementCount();
        assertEquals(
            ScalableBloomFilter.sizeInBytes(initial, FPP, Scaling.defaults(), keys),
            filter.sizeInBytes());
      }
    }
  }

  /** Below the expected load, the first two slices have to expire first. */
  @Property(seed = "273", tries = 25)
  void expiringFilterFollowsASteadyLoad(
      @ForAll @IntRange(min = 20_000, max = 100_000) int expected,
      @ForAll @DoubleRange(min = 0.1, max = 10) double load) {
    double[] multiples = multiplesOfTheTextbook(expected, 4, windows -> load);
    assertAtMost(2.6, multiples, load < 1 ? 2 : 1);
  }

  @Example
  void expiringFilterFollowsALoadJustAboveTheExpectedOneAndThreeTimesIt() {
    assertAtMost(2.6, multiplesOfTheTextbook(96_000, 4, windows -> 1.05), 1);
    assertAtMost(2.6, multiplesOfTheTextbook(96_000, 4, windows -> 3), 1);
  }

  /** A longer window has slices that each hold another part of the wave, and reaches 3.9. */
  @Property(seed = "274", tries = 30)
  void expiringFilterFollowsADailyWave(
      @ForAll @IntRange(min = 1, max = 24) int windowHours,
      @ForAll @IntRange(max = 23) int startHour) {
    DoubleUnaryOperator wave =
        windows -> 1 + 0.7 * Math.sin((startHour + windows * windowHours) * Math.PI / 12);
    assertAtMost(3.4, multiplesOfTheTextbook(96_000, 4 + 24 / windowHours, wave), 2);
  }

  /** The burst's slice expires after 3.25 windows. */
  @Example
  void burstLeavesNothingBehindAQuarterAfterItsKeysHaveExpired() {
    double[] multiples =
        multiplesOfTheTextbook(20_000, 5, windows -> windows >= 2 && windows < 2.25 ? 200 : 1);
    assertAtMost(2.6, multiples, 3.5);
  }

  @Example
  void plannedSizeIsThatOfTheExpectedLoad() {
    double planned =
        (double) ExpiringBloomFilter.sizeInBytes(96_000, FPP)
            * 8
            / Sizing.textbookSlots(96_000, FPP);
    double[] multiples = multiplesOfTheTextbook(96_000, 4, windows -> 1);
    assertEquals(planned, multiples[multiples.length - 1], 0.01 * planned);
  }

  private static void assertAtMost(double bound, double[] multiples, double fromWindow) {
    double most =
        Arrays.stream(multiples).skip((long) (fromWindow * STEPS_PER_WINDOW)).max().orElseThrow();
    assertTrue(most <= bound, most + " times the textbook");
  }

  /** Returns the memory after each step, against the textbook's for the last window's keys. */
  private static double[] multiplesOfTheTextbook(
      int expected, int windows, DoubleUnaryOperator load) {
    long[] step = {0};
    ExpiringBloomFilter<Long> filter =
        ExpiringBloomFilter.create(
            longFunnel(),
            Duration.ofSeconds(STEPS_PER_WINDOW),
            expected,
            FPP,
            () -> Instant.ofEpochSecond(step[0]));
    long[] lastWindow = new long[STEPS_PER_WINDOW];
    double[] multiples = new double[windows * STEPS_PER_WINDOW];
    for (int i = 0; i < multiples.length; i++) {
      step[0] = i;
      int count =
          (int) (load.applyAsDouble((double) i / STEPS_PER_WINDOW) * expected / STEPS_PER_WINDOW);
      filter.putLongs(
          LongStream.range(0, count).map(key -> step[0] << 32 | key).toArray(), 0, count);
      assertTrue(filter.expectedFpp() <= FPP);
      lastWindow[i % STEPS_PER_WINDOW] = count;
      multiples[i] =
          (double) filter.sizeInBytes()
              * 8
              / Sizing.textbookSlots(LongStream.of(lastWindow).sum(), FPP);
    }
    return multiples;
  }
}
