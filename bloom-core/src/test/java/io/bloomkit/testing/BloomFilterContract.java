package io.bloomkit.testing;

import static io.bloomkit.Funnels.byteArrayFunnel;
import static io.bloomkit.Funnels.integerFunnel;
import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.Funnels.stringFunnel;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomView;
import io.bloomkit.FilterFiles;
import io.bloomkit.Funnel;
import io.bloomkit.HashedFilter;
import io.bloomkit.stats.RateSample;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/**
 * What every variant promises, wherever it keeps its bits. Its rate is for {@link RateContract}.
 */
public abstract class BloomFilterContract {
  protected abstract <T> HashedFilter<T> create(
      Funnel<? super T> funnel, long expectedKeys, double fpp, long seed);

  /** Whether racing puts of one key have at most one winner. */
  protected abstract boolean hasOneWinner();

  /** By how much a slow variant divides the keys of the large tests. */
  protected int slowness() {
    return 1;
  }

  protected final <T> HashedFilter<T> create(Funnel<? super T> funnel, long keys, double fpp) {
    return create(funnel, keys, fpp, 0);
  }

  protected final HashedFilter<Long> filled(int keys, double fpp) {
    HashedFilter<Long> filter = create(longFunnel(), keys, fpp);
    filter.putLongs(LongStream.range(0, keys).toArray(), 0, keys);
    return filter;
  }

  @Provide
  protected Arbitrary<Double> rates() {
    return Arbitraries.of(0.9, 0.5, 0.1, 0.03, 0.01, 0.004, 1e-3, 1e-4, 1e-6, 1e-9, 1e-13);
  }

  /** Even on a log scale, from 0.9 to 3e-4: rates that a quick test can measure. */
  @Provide
  protected Arbitrary<Double> measurableRates() {
    return Arbitraries.integers().between(0, 80).map(step -> 0.9 * Math.exp(-step / 10.0));
  }

  /** Even on a log scale, from 1 to 22,026. */
  @Provide
  protected Arbitrary<Integer> sizes() {
    return Arbitraries.integers().between(0, 100).map(step -> (int) Math.exp(step / 10.0));
  }

  @Property(seed = "1", tries = 100)
  public void putKeysAreFoundEvenPastCapacity(
      @ForAll List<String> keys,
      @ForAll @IntRange(min = 1, max = 300) int capacity,
      @ForAll("rates") double fpp) {
    BloomFilter<String> filter = create(stringFunnel(UTF_8), capacity, fpp);
    for (String key : keys) {
      boolean absent = !filter.mightContain(key);
      assertEquals(absent, filter.put(key));
    }
    keys.forEach(key -> assertTrue(filter.mightContain(key)));
  }

  @Property(seed = "2", tries = 40)
  public void batchesEqualLoops(
      @ForAll @IntRange(max = 1100) int length,
      @ForAll @IntRange(max = 9) int offset,
      @ForAll("sizes") int capacity,
      @ForAll("rates") double fpp) {
    // A narrow range, so that keys repeat within a batch and half the keys looked up are members.
    long[] keys = new SplittableRandom(length).longs(offset + length + 3, 0, 1500).toArray();
    long[] hashes = Arrays.stream(keys).map(longFunnel()::hash).toArray();
    List<Long> boxed = Arrays.stream(keys, offset, offset + length).boxed().toList();
    BloomFilter<Long> loop = create(longFunnel(), capacity, fpp);
    HashedFilter<Long> byLongs = create(longFunnel(), capacity, fpp);
    HashedFilter<Long> byObjects = create(longFunnel(), capacity, fpp);
    HashedFilter<Long> byHashes = create(longFunnel(), capacity, fpp);
    boxed.forEach(loop::putLong);
    byLongs.putLongs(keys, offset, length);
    byObjects.putEach(boxed);
    byHashes.putHashes(hashes, offset, length);
    for (BloomFilter<Long> batched : List.of(byLongs, byObjects, byHashes)) {
      assertArrayEquals(Stored.bytes(loop), Stored.bytes(batched));
    }
    assertBatchLookupsAnswerAs(loop, byLongs, offset, length);
  }

  @Property(seed = "14", tries = 20)
  public void batchPutsReportWhatSinglePutsReturn(
      @ForAll @IntRange(max = 1100) int length,
      @ForAll("sizes") int capacity,
      @ForAll("rates") double fpp) {
    long[] keys = new SplittableRandom(length).longs(1 + length, 0, 700).toArray();
    long[] hashes = Arrays.stream(keys).map(longFunnel()::hash).toArray();
    List<Long> boxed = Arrays.stream(keys).skip(1).boxed().toList();
    BloomFilter<Long> loop = create(longFunnel(), capacity, fpp);
    boolean[] expected = new boolean[length];
    int fresh = 0;
    for (int i = 0; i < length; i++) {
      expected[i] = loop.putLong(keys[1 + i]);
      fresh += expected[i] ? 1 : 0;
    }
    for (int way = 0; way < 3; way++) {
      HashedFilter<Long> filter = create(longFunnel(), capacity, fpp);
      boolean[] results = new boolean[length];
      Arrays.fill(results, true);
      int reported =
          switch (way) {
            case 0 -> filter.putLongs(keys, 1, length, results);
            case 1 -> filter.putHashes(hashes, 1, length, results);
            default -> filter.putEach(boxed, results);
          };
      assertEquals(fresh, reported);
      assertArrayEquals(expected, results);
      assertArrayEquals(Stored.bytes(loop), Stored.bytes(filter));
    }
  }

  /** Checks every batch lookup of {@code actual} against single lookups of {@code expected}. */
  public static void assertBatchLookupsAnswerAs(
      BloomFilter<Long> expected, BloomView<Long> actual, int offset, int length) {
    long[] asked = new SplittableRandom(7).longs(offset + length, 0, 1500).toArray();
    boolean[] answers = new boolean[length + 1];
    int hits = 0;
    for (int i = 0; i < length; i++) {
      answers[i] = expected.mightContainLong(asked[offset + i]);
      hits += answers[i] ? 1 : 0;
    }
    answers[length] = true;
    long[] hashes = Arrays.stream(asked).map(longFunnel()::hash).toArray();
    List<Long> boxed = Arrays.stream(asked).skip(offset).boxed().toList();
    boolean[][] results = new boolean[3][length + 1];
    Arrays.stream(results).forEach(stale -> Arrays.fill(stale, true));
    assertEquals(hits, actual.mightContainLongs(asked, offset, length, results[0]));
    assertEquals(hits, actual.mightContainHashes(hashes, offset, length, results[1]));
    assertEquals(hits, actual.mightContainEach(boxed, results[2]));
    Arrays.stream(results).forEach(result -> assertArrayEquals(answers, result));
  }

  @Example
  public void emptyKeyIsAnOrdinaryKey() {
    BloomFilter<String> filter = create(stringFunnel(UTF_8), 40, 1e-9);
    filter.putEach(LongStream.range(1, 40).mapToObj(i -> "k" + i).toList());
    assertFalse(filter.mightContain(""));
    assertTrue(filter.put(""));
    assertTrue(filter.mightContain(""));
  }

  @Example
  public void everyWayToNameAKeyAgrees() {
    HashedFilter<Integer> ints = create(integerFunnel(), 10, 1e-9);
    ints.put(-5);
    ints.putLong(6);
    ints.putHash(integerFunnel().hash(7));
    assertTrue(ints.mightContainLong(-5) && ints.mightContain(6) && ints.mightContain(7));
    assertTrue(ints.mightContainHash(integerFunnel().hash(-5)));
    assertFalse(ints.mightContainLong(8));

    BloomFilter<byte[]> bytes = create(byteArrayFunnel(), 10, 1e-9);
    assertTrue(bytes.putBytes(new byte[] {9, 1, 2, 9}, 1, 2));
    assertFalse(bytes.putBytes(new byte[] {1, 2}, 0, 2));
    assertTrue(bytes.mightContain(new byte[] {1, 2}));
    assertTrue(bytes.mightContainBytes(new byte[] {0, 0, 1, 2}, 2, 2));
    assertFalse(bytes.mightContainBytes(new byte[] {0, 0, 1, 2}, 1, 3));
  }

  @Example
  public void primitiveCallsOnOtherKeysAreRefused() {
    BloomFilter<String> filter = create(stringFunnel(UTF_8), 10, 0.01);
    long[] one = {1};
    assertThrows(IllegalStateException.class, () -> filter.putLong(1));
    assertThrows(IllegalStateException.class, () -> filter.mightContainLong(1));
    assertThrows(IllegalStateException.class, () -> filter.putLongs(one, 0, 1));
    assertThrows(
        IllegalStateException.class, () -> filter.mightContainLongs(one, 0, 1, new boolean[1]));
    assertThrows(IllegalStateException.class, () -> filter.putBytes(new byte[1], 0, 1));
    assertThrows(IllegalStateException.class, () -> filter.mightContainBytes(new byte[1], 0, 1));
  }

  @Example
  public void badRangesAndNullsChangeNothing() {
    BloomFilter<Long> filter = create(longFunnel(), 10, 0.01);
    byte[] before = Stored.bytes(filter);
    long[] keys = new long[600];
    assertThrows(NullPointerException.class, () -> filter.put(null));
    assertThrows(NullPointerException.class, () -> filter.mightContain(null));
    assertThrows(IndexOutOfBoundsException.class, () -> filter.putLongs(keys, 1, 600));
    assertThrows(IndexOutOfBoundsException.class, () -> filter.putLongs(keys, 0, -1));
    assertThrows(
        IndexOutOfBoundsException.class,
        () -> filter.mightContainLongs(keys, 0, 2, new boolean[1]));
    assertThrows(
        IndexOutOfBoundsException.class,
        () -> filter.mightContainEach(List.of(1L, 2L), new boolean[1]));
    assertArrayEquals(before, Stored.bytes(filter));
    BloomFilter<byte[]> bytes = create(byteArrayFunnel(), 10, 0.01);
    assertThrows(IndexOutOfBoundsException.class, () -> bytes.putBytes(new byte[2], 1, -1));
  }

  @Example
  public void batchThatFailsKeepsTheKeysBeforeTheFailure() {
    BloomFilter<Long> filter = create(longFunnel(), 10, 1e-9);
    assertThrows(NullPointerException.class, () -> filter.putEach(Arrays.asList(1L, 2L, null, 3L)));
    assertTrue(filter.mightContain(1L) && filter.mightContain(2L));
    assertFalse(filter.mightContain(3L));
  }

  @Example
  public void badSizesAreRefusedWithTheirValue() {
    for (long keys : new long[] {-1, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 40}) {
      assertRefused(Long.toString(keys), () -> create(longFunnel(), keys, 0.01));
    }
    for (double fpp : new double[] {0, 1, -0.1, 2, Double.NaN, Double.POSITIVE_INFINITY, 1e-30}) {
      assertRefused(Double.toString(fpp), () -> create(longFunnel(), 1000, fpp));
    }
  }

  protected static void assertRefused(String cause, Runnable call) {
    String message = assertThrows(IllegalArgumentException.class, call::run).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Example
  public void emptyFilterReportsNothing() {
    BloomFilter<Long> filter = create(longFunnel(), 1000, 0.01);
    assertEquals(0.0, filter.expectedFpp());
    assertEquals(0, filter.approximateElementCount());
    assertFalse(filter.isOverCapacity());
    assertEquals(0, Rates.hits(filter, KeyShape.SEQUENTIAL, 0, 1000));
  }

  @Example
  public void reportedRateIsTheMeasuredOne() {
    BloomFilter<Long> filter = filled(200_000, 0.01);
    double reported = filter.expectedFpp();
    assertTrue(reported > 0.0005 && reported < 0.011, () -> "the reported rate is " + reported);
    long trials = (long) (3000 / reported);
    RateSample sample = new RateSample(trials);
    sample.addFilter(Rates.hits(filter, KeyShape.SEQUENTIAL, -trials, trials));
    Significance.assertAgrees(reported, sample);
    assertFalse(filter.isOverCapacity());
  }

  @Property(seed = "4", tries = 30)
  public void storedBytesAnswerAsTheFilterDoes(
      @ForAll("sizes") int keys, @ForAll("rates") double fpp) throws IOException {
    BloomFilter<Long> filter = filled(keys, fpp);
    byte[] bytes = Stored.bytes(filter);
    assertEquals(bytes.length, filter.serializedSize());
    BloomView<Long> view = FilterFiles.wrap(ByteBuffer.wrap(bytes), longFunnel());
    assertArrayEquals(bytes, Stored.bytes(view));
    assertEquals(keys, Rates.hits(view, KeyShape.SEQUENTIAL, 0, keys));
    assertBatchLookupsAnswerAs(filter, view, 1, 300);
    for (long key = keys - 100L; key < keys + 100; key++) {
      assertEquals(filter.mightContain(key), view.mightContain(key));
    }
    assertEquals(filter.sizeInBytes(), view.sizeInBytes());
    assertEquals(filter.serializedSize(), view.serializedSize());
    assertEquals(filter.expectedFpp(), view.expectedFpp(), 1e-12);
    assertEquals(filter.approximateElementCount(), view.approximateElementCount());
    assertEquals(filter.isOverCapacity(), view.isOverCapacity());
  }

  @Example
  public void racingPutsLoseNoKeyAndKeepTheWinnerRule() throws Exception {
    for (double fpp : new double[] {0.01, 1e-6}) {
      int keys = 100_000 / slowness();
      BloomFilter<Long> filter = create(longFunnel(), keys, fpp);
      assertRaceHolds(filter, keys, fpp, hasOneWinner());
    }
  }

  /** Races two threads in lockstep over the same keys. */
  public static void assertRaceHolds(
      BloomFilter<Long> filter, int keys, double fpp, boolean oneWinner) throws Exception {
    AtomicIntegerArray winners = new AtomicIntegerArray(keys);
    Threads.Lockstep lockstep = new Threads.Lockstep();
    Threads.race(
        2,
        thread -> {
          for (int key = 0; key < keys; key++) {
            if (key % 64 == 0) {
              lockstep.arrive(thread, key);
            }
            winners.addAndGet(key, filter.putLong(key) ? 1 : 0);
            assertTrue(filter.mightContainLong(key), "a finished put is not visible");
          }
        });
    int withoutWinner = 0;
    for (int key = 0; key < keys; key++) {
      assertTrue(!oneWinner || winners.get(key) <= 1, "two winners");
      withoutWinner += winners.get(key) == 0 ? 1 : 0;
    }
    // Only a false positive may go without a winner.
    Significance.assertExplainedByChance(fpp, withoutWinner, keys);
    assertEquals(keys, Rates.hits(filter, KeyShape.SEQUENTIAL, 0, keys));
  }
}
