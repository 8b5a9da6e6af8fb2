package io.bloomkit.scalable;

import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.testing.KeyShape.SEQUENTIAL;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomQuery;
import io.bloomkit.BloomView;
import io.bloomkit.FilterFiles;
import io.bloomkit.Funnel;
import io.bloomkit.internal.layout.Sizing;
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
import java.io.NotSerializableException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.function.Executable;

class ExpiringBloomFilterTest extends HeapFilterContract {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final long QUARTER = HOUR.toMillis() / 4;

  /** Its slices last 25 years, so none ends while the contract runs. */
  private static final Duration CENTURY = Duration.ofDays(36_525);

  static final class TestClock implements InstantSource, Serializable {
    private static final long serialVersionUID = 1;

    long millis;

    @Override
    public Instant instant() {
      return Instant.ofEpochMilli(millis);
    }
  }

  @Override
  protected <T> ExpiringBloomFilter<T> create(
      Funnel<? super T> funnel, long keys, double fpp, long seed) {
    return ExpiringBloomFilter.create(
        funnel, CENTURY, keys, fpp, InstantSource.system(), Scaling.defaults().withSeed(seed));
  }

  @Override
  protected boolean hasOneWinner() {
    return true;
  }

  @Override
  protected <T> BloomFilter<T> read(InputStream in, Funnel<? super T> funnel) throws IOException {
    return ExpiringBloomFilter.readFrom(in, funnel, InstantSource.system());
  }

  @Override
  protected <T> BloomFilter<T> read(Path file, Funnel<? super T> funnel) throws IOException {
    return ExpiringBloomFilter.readFrom(file, funnel);
  }

  @Override
  protected <T> BloomFilter<T> read(byte[] bytes, Funnel<? super T> funnel) throws IOException {
    return ExpiringBloomFilter.readFrom(bytes, funnel);
  }

  @Override
  protected <T> BloomFilter<T> copy(BloomFilter<T> filter) {
    return ((ExpiringBloomFilter<T>) filter).copy();
  }

  @Override
  protected BloomFilter<String> goldenFilter() {
    return ExpiringBloomFilter.create(Golden.FUNNEL, HOUR, 100, 0.01, new TestClock());
  }

  @Override
  @Example
  public void goldenFilesPinTheFormat() throws Exception {
    byte[] golden = Stored.resource(getClass(), "expiring.bloom");
    // Its slices grew by an earlier rule, so a new filter would differ.
    TestClock then = new TestClock();
    then.millis = 1003 * QUARTER;
    assertArrayEquals(
        golden, ExpiringBloomFilter.readFrom(golden, Golden.FUNNEL, then).toByteArray());
    Object deserialized = Stored.deserialize(Stored.resource(getClass(), "expiring.ser"));
    assertArrayEquals(golden, Stored.bytes((BloomQuery<?>) deserialized));
    BloomView<String> view = FilterFiles.wrap(ByteBuffer.wrap(golden), Golden.FUNNEL);
    FormatReader independent = new FormatReader(golden);
    for (int i = 0; i < 20_000; i++) {
      boolean found = view.mightContain("key-" + i);
      assertTrue(found || i >= Golden.KEYS);
      assertEquals(found, independent.mightContain(Golden.FUNNEL.hash("key-" + i)));
    }
  }

  /** At a rate of 1e-12 the filter must answer exactly as a map of put times does. */
  @Property(seed = "180", tries = 150)
  void keysLiveForTheWindowAndAtMostAQuarterMore(
      @ForAll @LongRange(min = 1, max = 100_000) long window,
      @ForAll @IntRange(max = 100) int expected,
      @ForAll int seed)
      throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    TestClock clock = new TestClock();
    clock.millis = random.nextLong(-10 * window, 10 * window);
    ExpiringBloomFilter<Long> filter =
        ExpiringBloomFilter.create(longFunnel(), Duration.ofMillis(window), expected, 1e-12, clock);
    long[] keys = LongStream.range(0, 400).toArray();
    Map<Long, Long> countedAt = new HashMap<>();
    long latest = clock.millis;
    for (int step = 0; step < 60; step++) {
      clock.millis +=
          random.nextInt(30) == 0 ? 1000 * window : random.nextLong(-window / 4, window / 2 + 2);
      latest = Math.max(latest, clock.millis);
      int from = random.nextInt(100);
      int count = 1 + random.nextInt(random.nextInt(8) == 0 ? 300 : 10);
      boolean[] won = new boolean[count];
      boolean[] before = new boolean[count];
      filter.mightContainLongs(keys, from, count, before);
      if (random.nextBoolean()) {
        filter.putLongs(keys, from, count, won);
      } else {
        for (int i = 0; i < count; i++) {
          won[i] = filter.putLong(keys[from + i]);
        }
      }
      for (int i = 0; i < count; i++) {
        assertEquals(!before[i], won[i]);
        countedAt.put(keys[from + i], latest);
      }
      if (random.nextInt(10) == 0) {
        filter = ExpiringBloomFilter.readFrom(Stored.stream(filter.copy()), longFunnel(), clock);
      }
      long putTime = clock.millis;
      clock.millis += random.nextLong(window + 1);
      boolean[] found = new boolean[keys.length];
      int hits = filter.mightContainLongs(keys, 0, keys.length, found);
      assertEquals(hits, filter.approximateElementCount());
      long now = Math.max(latest, clock.millis);
      for (long key : keys) {
        assertEquals(found[(int) key], filter.mightContainLong(key));
        if (!countedAt.containsKey(key) || 4 * (now - countedAt.get(key)) >= 5 * window) {
          assertFalse(found[(int) key]);
        } else if (now - countedAt.get(key) <= window) {
          assertTrue(found[(int) key]);
        }
      }
      clock.millis = putTime;
    }
  }

  @Example
  void keyThatIsRenewedDuringALookupIsFound() {
    for (boolean batch : new boolean[] {false, true}) {
      TestClock time = new TestClock();
      List<Runnable> interruptions = new ArrayList<>();
      InstantSource clock =
          () -> {
            if (!interruptions.isEmpty()) {
              interruptions.remove(0).run();
            }
            return time.instant();
          };
      BloomFilter<Long> filter = ExpiringBloomFilter.create(longFunnel(), HOUR, 10, 1e-9, clock);
      filter.put(1L);
      time.millis = 3 * QUARTER;
      interruptions.add(
          () -> {
            filter.put(1L);
            time.millis = 5 * QUARTER;
          });
      assertTrue(
          batch
              ? filter.mightContainEach(List.of(1L), new boolean[1]) == 1
              : filter.mightContain(1L));
      assertTrue(interruptions.isEmpty());
    }
  }

  @Example
  void expectedLoadTakesLittleMoreThanTwiceTheTextbookMemory() {
    for (double fpp : new double[] {0.03, 0.01, 1e-3, 1e-6, 1e-9}) {
      for (long keys : new long[] {10_000, 123_457, 100_000_000}) {
        assertTrue(
            (double) ExpiringBloomFilter.sizeInBytes(keys, fpp)
                <= 2.3 * Sizing.textbookSlots(keys, fpp) / 8,
            keys + " at " + fpp);
      }
    }
  }

  @Example
  void timeFarAheadIsNamedAsTheCauseAndClearEndsIt() {
    TestClock clock = new TestClock();
    Scaling capped = Scaling.defaults().withMaxBytes(100_000);
    ExpiringBloomFilter<Long> filter =
        ExpiringBloomFilter.create(longFunnel(), HOUR, 10_000, 0.01, clock, capped);
    byte[] empty = filter.toByteArray();
    clock.millis = Instant.parse("2999-01-01T00:00:00Z").toEpochMilli();
    filter.put(-1L);
    clock.millis = 0;
    for (Executable fill :
        List.<Executable>of(
            () -> filter.putEach(Rates.keys(SEQUENTIAL, 0, 1_000_000)),
            () -> LongStream.range(0, 1_000_000).forEach(filter::putLong))) {
      String message = assertThrows(FilterFullException.class, fill).getMessage();
      assertTrue(message.contains("a time far ahead: 2999-01-01T00:00:00Z"), message);
    }
    filter.clear();
    assertArrayEquals(empty, filter.toByteArray());
    clock.millis = Long.MAX_VALUE;
    assertTrue(filter.put(1L) && filter.mightContain(1L));
  }

  @Example
  void stackOverflowInAPutHoldsUpNoLaterOne() throws Exception {
    TestClock clock = new TestClock();
    BloomFilter<Long> filter = ExpiringBloomFilter.create(longFunnel(), HOUR, 100, 1e-9, clock);
    for (long key = 0; key < 20; key++) {
      long[] keys = {key};
      clock.millis += key % 2 * QUARTER;
      Runnable put =
          key % 4 < 2 ? () -> filter.putLong(keys[0]) : () -> filter.putLongs(keys, 0, 1);
      // A class whose first use overflows the stack cannot be used again.
      if (key < 4) {
        put.run();
      } else {
        assertTrue(overflowsUntilItFits(put) > 0);
      }
      Threads.race(
          1, thread -> assertTrue(filter.put(-1 - keys[0]) && filter.mightContain(keys[0])));
    }
  }

  /** Fills the stack, tries the put at each depth on the way back, and counts the failures. */
  private static int overflowsUntilItFits(Runnable put) {
    int[] failures = {0};
    tryFromTheDeepest(put, failures);
    return failures[0];
  }

  @SuppressWarnings("InfiniteRecursion")
  private static void tryFromTheDeepest(Runnable put, int[] failures) {
    try {
      tryFromTheDeepest(put, failures);
    } catch (StackOverflowError e) {
      failures[0]++;
      put.run();
    }
  }

  @Example
  void slicesChangeUnder64ThreadsAndEachKeyHasOneWinner() throws Exception {
    int keys = 20_000;
    AtomicLong now = new AtomicLong();
    BloomFilter<Long> filter =
        ExpiringBloomFilter.create(
            longFunnel(),
            Duration.ofMillis(keys),
            keys,
            1e-12,
            () -> Instant.ofEpochMilli(now.get()));
    AtomicIntegerArray winners = new AtomicIntegerArray(keys);
    Threads.race(
        64,
        thread -> {
          for (int key = 0; key < keys; key += 10) {
            now.accumulateAndGet(key, Math::max);
            long[] ten = LongStream.range(key, key + 10).toArray();
            boolean[] won = new boolean[10];
            if (thread % 2 == 0) {
              filter.putLongs(ten, 0, 10, won);
            }
            for (int i = 0; i < 10; i++) {
              winners.addAndGet(
                  key + i, (thread % 2 == 0 ? won[i] : filter.putLong(ten[i])) ? 1 : 0);
            }
          }
        });
    for (int key = 0; key < keys; key++) {
      assertTrue(winners.get(key) == 1 && filter.mightContainLong(key));
    }
  }

  @Example
  void burstAtTheCeilingLeavesRoomForTheUsualLoad() {
    TestClock clock = new TestClock();
    Scaling capped = Scaling.defaults().withMaxBytes(100_000);
    ExpiringBloomFilter<Long> filter =
        ExpiringBloomFilter.create(longFunnel(), HOUR, 10_000, 0.01, clock, capped);
    for (int slice = 0; slice < 12; slice++) {
      clock.millis = slice * QUARTER;
      long first = slice * 1_000_000L;
      String message =
          assertThrows(
                  FilterFullException.class,
                  () -> filter.putEach(Rates.keys(SEQUENTIAL, first, 1_000_000)))
              .getMessage();
      assertTrue(message.contains("memory ceiling"), message);
      assertEquals(2500, Rates.hits(filter, SEQUENTIAL, first, 2500));
      assertTrue(filter.sizeInBytes() <= 100_000);
    }
  }

  @Example
  void racesAcrossManySliceChangesHaveExactlyOneWinner() throws Exception {
    int keys = 100_000;
    // A slice lasts 40 keys, and the lockstep keeps both threads within a window of each other.
    AtomicLong now = new AtomicLong();
    InstantSource clock = () -> Instant.ofEpochMilli(now.get());
    BloomFilter<Long> filter =
        ExpiringBloomFilter.create(longFunnel(), Duration.ofMillis(160), 100, 1e-12, clock);
    AtomicIntegerArray winners = new AtomicIntegerArray(keys);
    Threads.Lockstep lockstep = new Threads.Lockstep();
    Threads.race(
        2,
        thread -> {
          boolean[] won = new boolean[1];
          for (int key = 0; key < keys; key++) {
            if (key % 32 == 0) {
              lockstep.arrive(thread, key);
            }
            now.accumulateAndGet(key, Math::max);
            boolean wins =
                key % 3 == 0
                    ? filter.putLongs(new long[] {key}, 0, 1, won) == 1
                    : filter.putLong(key);
            winners.addAndGet(key, wins ? 1 : 0);
            assertTrue(filter.mightContainLong(key));
          }
        });
    IntStream.range(0, keys).forEach(key -> assertEquals(1, winners.get(key)));
  }

  @Example
  void storedFilterForgetsByTheSystemsClock() throws IOException {
    TestClock clock = new TestClock();
    clock.millis = System.currentTimeMillis() - 3 * Duration.ofDays(1).toMillis() / 2;
    BloomFilter<Long> filter =
        ExpiringBloomFilter.create(longFunnel(), Duration.ofDays(1), 100, 1e-9, clock);
    filter.put(1L);
    clock.millis += Duration.ofDays(1).toMillis();
    filter.put(2L);
    byte[] bytes = Stored.bytes(filter);
    assertTrue(FilterFiles.wrap(ByteBuffer.wrap(bytes), longFunnel()).mightContain(1L));
    assertFails(
        "Pass its clock", () -> FilterFiles.read(new ByteArrayInputStream(bytes), longFunnel()));

    // The same file, as if the system's clock had given those times.
    bytes[40] = 0;
    Stored.repairChecksums(bytes);
    for (BloomView<Long> back :
        List.of(
            FilterFiles.<Long>wrap(ByteBuffer.wrap(bytes), longFunnel()),
            FilterFiles.<Long>read(new ByteArrayInputStream(bytes), longFunnel()))) {
      assertTrue(!back.mightContain(1L) && back.mightContain(2L));
      boolean[] found = new boolean[2];
      back.mightContainLongs(new long[] {1, 2}, 0, 2, found);
      assertArrayEquals(new boolean[] {false, true}, found);
      assertEquals(1, back.approximateElementCount());
    }
    assertEquals(
        Duration.ofDays(1),
        FilterFiles.info(new ByteArrayInputStream(bytes)).window().orElseThrow());
  }

  @Example
  void serializationNeverSwapsAClockForTheSystems() throws Exception {
    BloomFilter<Long> filter =
        ExpiringBloomFilter.create(longFunnel(), HOUR, 10, 1e-9, new TestClock());
    filter.put(1L);
    assertEquals(
        1,
        ((BloomFilter<?>) Stored.deserialize(Stored.serialize(filter))).approximateElementCount());
    assertThrows(
        NotSerializableException.class,
        () ->
            Stored.serialize(
                ExpiringBloomFilter.create(longFunnel(), HOUR, 10, 0.01, () -> Instant.EPOCH)));
  }

  @Example
  void badSettingsAreRefusedWithTheirCause() {
    InstantSource clock = InstantSource.system();
    for (Duration window : List.of(Duration.ZERO, HOUR.negated(), CENTURY.plusDays(1))) {
      assertRefused(
          "window is " + window, () -> ExpiringBloomFilter.create(longFunnel(), window, 1, 0.1));
    }
    assertRefused(
        "expected load needs",
        () ->
            ExpiringBloomFilter.create(
                longFunnel(), HOUR, 1000, 0.01, clock, Scaling.defaults().withMaxBytes(64)));
    assertRefused(
        "its own growth",
        () ->
            ExpiringBloomFilter.create(
                longFunnel(), HOUR, 1000, 0.01, clock, Scaling.defaults().withGrowthFactor(2)));
  }

  @Example
  void burstThatFillsTheHeapDoesNotStopLaterSlices() throws Exception {
    String output = ChildJvm.run(FullHeap.class, "-Xmx32m");
    assertTrue(output.contains("the heap has no room") && output.contains("went on"), output);
  }

  static final class FullHeap {
    public static void main(String[] args) {
      TestClock clock = new TestClock();
      BloomFilter<Long> filter =
          ExpiringBloomFilter.create(longFunnel(), HOUR, 100_000, 1e-9, clock);
      try {
        filter.putEach(Rates.keys(SEQUENTIAL, 0, 100_000_000));
      } catch (FilterFullException e) {
        System.out.println(e.getMessage());
      }
      for (long quarter : new long[] {1, 100}) {
        clock.millis = quarter * QUARTER;
        assertTrue(filter.put(-quarter) && filter.mightContain(0L) == (quarter == 1));
      }
      System.out.println("went on");
    }
  }
}
