package io.bloomkit.scalable;

import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.testing.KeyShape.SEQUENTIAL;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.FilterFiles;
import io.bloomkit.FilterInfo;
import io.bloomkit.Funnel;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.testing.ChildJvm;
import io.bloomkit.testing.FormatReader;
import io.bloomkit.testing.Golden;
import io.bloomkit.testing.HeapFilterContract;
import io.bloomkit.testing.Rates;
import io.bloomkit.testing.Stored;
import io.bloomkit.testing.Threads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class ScalableBloomFilterTest extends HeapFilterContract {
  /** Starts a tenth of the size, so that the whole contract runs across several stages. */
  @Override
  protected <T> ScalableBloomFilter<T> create(
      Funnel<? super T> funnel, long keys, double fpp, long seed) {
    long initial = keys > 0 && keys < Integer.MAX_VALUE ? keys / 10 + 1 : keys;
    return ScalableBloomFilter.create(funnel, initial, fpp, Scaling.defaults().withSeed(seed));
  }

  @Override
  protected boolean hasOneWinner() {
    return true;
  }

  @Override
  protected <T> BloomFilter<T> read(InputStream in, Funnel<? super T> funnel) throws IOException {
    return ScalableBloomFilter.readFrom(in, funnel);
  }

  @Override
  protected <T> BloomFilter<T> read(Path file, Funnel<? super T> funnel) throws IOException {
    return ScalableBloomFilter.readFrom(file, funnel);
  }

  @Override
  protected <T> BloomFilter<T> read(byte[] bytes, Funnel<? super T> funnel) throws IOException {
    return ScalableBloomFilter.readFrom(bytes, funnel);
  }

  @Override
  protected <T> BloomFilter<T> copy(BloomFilter<T> filter) {
    return ((ScalableBloomFilter<T>) filter).copy();
  }

  @Override
  protected BloomFilter<String> goldenFilter() {
    return ScalableBloomFilter.create(
        Golden.FUNNEL, 20, 0.01, Scaling.defaults().withGrowthFactor(4));
  }

  @Example
  void goldenFileOfTheEarlierDefaultGrowthOpensAsItIs() throws IOException {
    byte[] stored = Stored.resource(getClass(), "by-size.bloom");
    BloomFilter<String> filter = ScalableBloomFilter.readFrom(stored, Golden.FUNNEL);
    assertArrayEquals(stored, filter.toByteArray());
    FormatReader independent = new FormatReader(stored);
    for (int i = 0; i < 20_000; i++) {
      boolean found = filter.mightContain("key-" + i);
      assertTrue(found || i >= Golden.KEYS);
      assertEquals(found, independent.mightContain(Golden.FUNNEL.hash("key-" + i)));
    }
  }

  @Example
  void storedFilterGrowsAsItsReleaseDid() throws IOException {
    byte[] stored = Stored.resource(getClass(), "golden.bloom");
    ScalableBloomFilter<String> filter =
        ScalableBloomFilter.readFrom(new ByteArrayInputStream(stored), Golden.FUNNEL);
    filter.putEach(LongStream.range(0, 1000).mapToObj(i -> "more-" + i).toList());
    assertEquals(20 + 80 + 320 + 1280, filter.capacity());
  }

  /** A model checker cannot see a missing fence, so this pins the step that stands for it. */
  @Example
  void fullStageIsSharedBeforeTheNextTakesKeys() {
    StagePlan plan = new StagePlan(0.01, Scaling.defaults().growth);
    Header header =
        new Header(
            FilterInfo.Variant.SCALABLE,
            "long",
            0,
            1,
            0.01,
            plan.growth(),
            null,
            List.of(plan.first(1)));
    StageChain chain = new StageChain(plan, Stages.empty(header));
    assertTrue(chain.put(Hashes.ofLong(1)) && chain.put(Hashes.ofLong(2)));
    assertTrue(chain.stages().tables[0].isShared());
    assertFalse(chain.stages().tables[1].isShared());
  }

  @Example
  void batchThatFillsTheFilterStillReportsItsNewKeys() {
    Scaling capped = Scaling.defaults().withMaxBytes(2000);
    ScalableBloomFilter<Long> filter = ScalableBloomFilter.create(longFunnel(), 100, 1e-6, capped);
    long[] keys = LongStream.range(0, 1000).toArray();
    boolean[] results = new boolean[keys.length];
    Arrays.fill(results, true);
    assertThrows(FilterFullException.class, () -> filter.putLongs(keys, 0, keys.length, results));
    for (int i = 0; i < keys.length; i++) {
      assertEquals(i < filter.maxKeys(), results[i]);
    }
    assertEquals(1, filter.mightContainLongs(keys, 0, 1, results));
  }

  @Example
  void clearLeavesANewFilter() {
    ScalableBloomFilter<Long> filter = ScalableBloomFilter.create(longFunnel(), 10, 0.01);
    byte[] empty = Stored.bytes(filter);
    filter.putEach(Rates.keys(SEQUENTIAL, 0, 10_000));
    filter.clear();
    assertArrayEquals(empty, Stored.bytes(filter));
    assertTrue(filter.put(1L));
  }

  @Provide
  Arbitrary<Scaling> scalings() {
    return Combinators.combine(
            Arbitraries.of(1.25, 2.0, 4.0, 7.5), Arbitraries.of(0.1, 0.5, 0.85, 0.99))
        .as(
            (factor, ratio) ->
                Scaling.defaults().withGrowthFactor(factor).withTighteningRatio(ratio));
  }

  /**
   * Puts keys from {@code next} on until every stage is full, and returns the first key not put.
   */
  private static long fillStages(ScalableBloomFilter<Long> filter, long next) {
    filter.putLong(next++);
    for (long room;
        (room = filter.capacity() - filter.approximateElementCount()) > 0;
        next += room) {
      filter.putEach(Rates.keys(SEQUENTIAL, next, (int) room));
    }
    return next;
  }

  @Property(seed = "81", tries = 40)
  void modelRatesOfAllStagesThatCanEverExistSumToLessThanTheRequest(
      @ForAll("sizes") int initial,
      @ForAll("measurableRates") double fpp,
      @ForAll("scalings") Scaling scaling) {
    StagePlan plan = new StagePlan(fpp, scaling.withMaxBytes(1L << 36).growth);
    double sum =
        plan.all(List.of(plan.first(initial))).stream()
            .mapToDouble(stage -> stage.layout().rate((double) stage.capacity()))
            .sum();
    assertTrue(sum < fpp);
  }

  @Example
  void thousandfoldGrowthTakesAtMostTwiceTheTextbookMemory() {
    for (double fpp : new double[] {0.02, 0.01, 1e-4, 1e-6}) {
      ScalableBloomFilter<Long> filter = ScalableBloomFilter.create(longFunnel(), 300, fpp);
      long next = 0;
      while (next < 300_000) {
        next = fillStages(filter, next);
      }
      double textbookBytes = (double) next * -Math.log(fpp) / Math.pow(Math.log(2), 2) / 8;
      assertTrue((double) filter.sizeInBytes() <= 2 * textbookBytes);
      assertEquals(
          filter.sizeInBytes(),
          ScalableBloomFilter.sizeInBytes(300, fpp, Scaling.defaults(), filter.capacity()));
    }
  }

  @Example
  void repeatsUseNoCapacityEvenWhenEveryStageIsFull() {
    ScalableBloomFilter<Long> filter = ScalableBloomFilter.create(longFunnel(), 100, 0.01);
    int keys = (int) fillStages(filter, fillStages(filter, 0));
    byte[] before = Stored.bytes(filter);
    filter.putEach(Rates.keys(SEQUENTIAL, 0, keys));
    Rates.keys(SEQUENTIAL, 0, keys).forEach(key -> assertFalse(filter.put(key)));
    assertArrayEquals(before, Stored.bytes(filter));
    assertEquals(2, filter.stageCount());
    assertEquals(filter.capacity(), filter.approximateElementCount());
  }

  @Property(seed = "82", tries = 40)
  void savedAndContinuedEqualsNeverSaved(
      @ForAll("sizes") int initial,
      @ForAll @IntRange(max = 30_000) int savedAt,
      @ForAll("scalings") Scaling scaling)
      throws IOException {
    Scaling reachable = scaling.withGrowthFactor(4);
    BloomFilter<Long> straight = ScalableBloomFilter.create(longFunnel(), initial, 0.01, reachable);
    straight.putEach(Rates.keys(SEQUENTIAL, 0, savedAt));
    BloomFilter<Long> resumed = read(Stored.stream(straight), longFunnel());
    straight.putEach(Rates.keys(SEQUENTIAL, savedAt, 30_000));
    Rates.keys(SEQUENTIAL, savedAt, 30_000).forEach(resumed::put);
    assertArrayEquals(Stored.bytes(straight), Stored.bytes(resumed));
  }

  @Example
  void racesAcrossManyGrowthStepsHaveOneWinnerAndLoseNoKey() throws Exception {
    for (int round = 0; round < 60; round++) {
      Scaling slow = Scaling.defaults().withGrowthFactor(1.25).withSeed(round);
      ScalableBloomFilter<Long> filter = ScalableBloomFilter.create(longFunnel(), 1, 1e-6, slow);
      assertRaceHolds(filter, 2000, 1e-6, true);
      assertTrue(filter.stageCount() > 20);
    }
  }

  @Example
  void racingPutsNeverPassTheCapacity() throws Exception {
    Scaling capped = Scaling.defaults().withMaxBytes(1 << 20);
    ScalableBloomFilter<Long> filter = ScalableBloomFilter.create(longFunnel(), 1000, 0.01, capped);
    AtomicLong won = new AtomicLong();
    Threads.race(
        4,
        thread ->
            assertThrows(
                FilterFullException.class,
                () -> {
                  for (long key = thread; key < 1 << 24; key += 4) {
                    won.addAndGet(filter.putLong(key) ? 1 : 0);
                  }
                }));
    assertEquals(filter.maxKeys(), filter.capacity());
    assertTrue(won.get() <= filter.capacity());
    assertTrue(won.get() <= filter.approximateElementCount());
  }

  @Example
  void racingFirstPutsNeverFindASmallStageFull() throws Exception {
    List<Quota> quotas = Stream.generate(() -> new Quota(200, 0)).limit(50_000).toList();
    Threads.Lockstep lockstep = new Threads.Lockstep();
    Threads.race(
        2,
        thread -> {
          int refused = 0;
          for (int i = 0; i < quotas.size(); i++) {
            lockstep.arrive(thread, i);
            refused += quotas.get(i).take() ? 0 : 1;
          }
          assertEquals(0, refused);
        });
    quotas.forEach(quota -> assertEquals(2, quota.used()));
  }

  @Example
  void placesLeasedByOtherThreadsAreNotLost() throws Exception {
    int capacity = 1_000_000;
    Quota quota = new Quota(capacity, 0);
    Threads.race(8, thread -> assertTrue(quota.take()));
    int taken = 8;
    while (quota.take()) {
      taken++;
    }
    assertEquals(capacity, taken);
  }

  @Example
  void stagesEndWhereTheFormatDoes() {
    Scaling slowest = Scaling.defaults().withGrowthFactor(1.25).withTighteningRatio(0.99);
    assertRefused(
        "most stages", () -> ScalableBloomFilter.sizeInBytes(1, 0.5, slowest, Long.MAX_VALUE));
  }

  @Example
  void ceilingIsForetoldAndLeavesTheFilterWhole() throws IOException {
    Scaling capped = Scaling.defaults().withMaxBytes(20_000);
    ScalableBloomFilter<Long> filter = ScalableBloomFilter.create(longFunnel(), 100, 0.01, capped);
    assertFull("memory ceiling of 20000 bytes", filter);
    assertEquals(ScalableBloomFilter.maxKeys(100, 0.01, capped), filter.approximateElementCount());
    assertTrue(filter.sizeInBytes() <= 20_000 && filter.sizeInBytes() > 19_000);
    assertFull("memory ceiling", ScalableBloomFilter.readFrom(Stored.stream(filter), longFunnel()));
    assertRefused(
        "is full at", () -> ScalableBloomFilter.sizeInBytes(100, 0.01, capped, 1_000_000));
  }

  @Example
  void growthEndsWhereTheHashDoes() {
    Scaling steep = Scaling.defaults().withTighteningRatio(0.1);
    assertFull("64-bit hash", ScalableBloomFilter.create(longFunnel(), 10, 1e-13, steep));
  }

  private static void assertFull(String cause, ScalableBloomFilter<Long> filter) {
    String message =
        assertThrows(
                FilterFullException.class, () -> filter.putEach(Rates.keys(SEQUENTIAL, 0, 1 << 30)))
            .getMessage();
    assertTrue(message.contains(cause), message);
    long held = filter.approximateElementCount();
    byte[] before = Stored.bytes(filter);
    assertEquals(filter.maxKeys(), held);
    assertEquals(held, Rates.hits(filter, SEQUENTIAL, 0, held));
    assertFalse(filter.put(0L));
    assertThrows(FilterFullException.class, () -> filter.putEach(Rates.keys(SEQUENTIAL, -99, 99)));
    assertArrayEquals(before, Stored.bytes(filter));
  }

  @Example
  void fullHeapLeavesTheFilterWhole() throws Exception {
    String output = ChildJvm.run(FullHeap.class, "-Xmx32m");
    assertTrue(output.contains("the heap has no room") && output.contains("whole: true"), output);
  }

  static final class FullHeap {
    public static void main(String[] args) {
      Scaling steep = Scaling.defaults().withGrowthFactor(64);
      BloomFilter<Long> filter = ScalableBloomFilter.create(longFunnel(), 500_000, 0.01, steep);
      try {
        filter.putEach(Rates.keys(SEQUENTIAL, 0, 1_000_000));
      } catch (FilterFullException e) {
        System.out.println(e.getMessage());
        System.out.println("whole: " + (Rates.hits(filter, SEQUENTIAL, 0, 500_000) == 500_000));
      }
    }
  }

  @Example
  void impossibleCountInAFileIsRefused() {
    byte[] bytes = Stored.bytes(filled(100, 0.01));
    bytes[bytes.length - 6] = 1;
    ByteBuffer forged = ByteBuffer.wrap(Stored.repairChecksums(bytes));
    assertFails("cannot hold", () -> FilterFiles.wrap(forged, longFunnel()));
  }

  @Example
  void scalingSaysWhatItIs() {
    assertEquals(
        "growth default, tightening 0.85, no ceiling, seed 0", Scaling.defaults().toString());
    assertEquals(
        "growth 2.0, tightening 0.85, at most 64 bytes, seed 7",
        Scaling.defaults().withGrowthFactor(2).withMaxBytes(64).withSeed(7).toString());
  }

  @Example
  void badSettingsAreRefusedWithTheirRange() {
    Scaling defaults = Scaling.defaults();
    assertRefused("from 1.25 to 64", () -> defaults.withGrowthFactor(1));
    assertRefused("from 1.25 to 64", () -> defaults.withGrowthFactor(0));
    assertRefused("NaN", () -> defaults.withTighteningRatio(Double.NaN));
    assertRefused("from 0.1 to 0.99", () -> defaults.withTighteningRatio(1));
    assertRefused("at least 64", () -> defaults.withMaxBytes(0));
    assertRefused(
        "first stage needs",
        () -> ScalableBloomFilter.create(longFunnel(), 1000, 0.01, defaults.withMaxBytes(64)));
  }
}
