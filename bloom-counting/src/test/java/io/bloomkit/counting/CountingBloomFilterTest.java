package io.bloomkit.counting;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomView;
import io.bloomkit.FilterFiles;
import io.bloomkit.Funnel;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.testing.FixedSizeContract;
import io.bloomkit.testing.Golden;
import io.bloomkit.testing.KeyShape;
import io.bloomkit.testing.Rates;
import io.bloomkit.testing.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class CountingBloomFilterTest extends FixedSizeContract {
  @Override
  protected <T> CountingBloomFilter<T> create(
      Funnel<? super T> funnel, long keys, double fpp, long seed) {
    return CountingBloomFilter.create(funnel, keys, fpp, seed);
  }

  @Override
  protected boolean hasOneWinner() {
    return false;
  }

  @Override
  protected <T> BloomFilter<T> read(InputStream in, Funnel<? super T> funnel) throws IOException {
    return CountingBloomFilter.readFrom(in, funnel);
  }

  @Override
  protected <T> BloomFilter<T> read(Path file, Funnel<? super T> funnel) throws IOException {
    return CountingBloomFilter.readFrom(file, funnel);
  }

  @Override
  protected <T> BloomFilter<T> read(byte[] bytes, Funnel<? super T> funnel) throws IOException {
    return CountingBloomFilter.readFrom(bytes, funnel);
  }

  @Override
  protected <T> BloomFilter<T> copy(BloomFilter<T> filter) {
    return ((CountingBloomFilter<T>) filter).copy();
  }

  @Override
  protected CountingBloomFilter<String> goldenFilter() {
    CountingBloomFilter<String> filter =
        CountingBloomFilter.create(Golden.FUNNEL, Golden.KEYS, 0.01);
    for (int i = 0; i < 20; i++) {
      filter.put("hot");
    }
    return filter;
  }

  @Override
  protected Cells cells() {
    return Cells.COUNTERS;
  }

  @Override
  protected <T> void putAll(BloomFilter<T> into, BloomFilter<T> from) {
    ((CountingBloomFilter<T>) into).putAll(from);
  }

  @Override
  protected <T> boolean isCompatible(BloomFilter<T> one, BloomFilter<T> other) {
    return ((CountingBloomFilter<T>) one).isCompatible(other);
  }

  @Override
  protected void clear(BloomFilter<?> filter) {
    ((CountingBloomFilter<?>) filter).clear();
  }

  private CountingBloomFilter<Long> empty(long keys, double fpp) {
    return CountingBloomFilter.create(longFunnel(), keys, fpp);
  }

  enum Operation {
    PUT,
    REMOVE,
    MERGE,
    SAVE_AND_LOAD
  }

  record Step(Operation operation, long key, int times) {}

  @Provide
  Arbitrary<List<Step>> steps() {
    return Combinators.combine(
            Arbitraries.of(Operation.class),
            Arbitraries.longs().between(0, 30),
            Arbitraries.of(1, 1, 1, 1, 2, 3, 14, 20))
        .as(Step::new)
        .list()
        .ofMaxSize(150);
  }

  @Property(seed = "70", tries = 300)
  void noSequenceLosesAKey(
      @ForAll("steps") List<Step> steps,
      @ForAll @IntRange(min = 1, max = 60) int capacity,
      @ForAll("rates") double fpp)
      throws IOException {
    CountingBloomFilter<Long> filter = empty(capacity, fpp);
    Map<Long, Integer> exact = new HashMap<>();
    for (Step step : steps) {
      long[] repeats = new long[step.times];
      Arrays.fill(repeats, step.key);
      switch (step.operation) {
        case PUT -> {
          filter.putLongs(repeats, 0, step.times);
          exact.merge(step.key, step.times, Integer::sum);
        }
        case MERGE -> {
          CountingBloomFilter<Long> other = empty(capacity, fpp);
          other.putLongs(repeats, 0, step.times);
          filter.putAll(other);
          exact.merge(step.key, step.times, Integer::sum);
        }
        case REMOVE -> {
          int legal = Math.min(step.times, exact.getOrDefault(step.key, 0));
          assertEquals(legal, filter.removeLongs(repeats, 0, legal));
          exact.merge(step.key, -legal, Integer::sum);
        }
        case SAVE_AND_LOAD ->
            filter = CountingBloomFilter.readFrom(Stored.stream(filter), longFunnel());
      }
      for (Map.Entry<Long, Integer> entry : exact.entrySet()) {
        assertTrue(entry.getValue() == 0 || filter.mightContain(entry.getKey()));
        assertTrue(filter.countAtMost(entry.getKey()) >= entry.getValue());
      }
    }
  }

  @Property(seed = "71", tries = 40)
  void removingAllKeysGivesAnEmptyFilter(@ForAll("sizes") int keys, @ForAll("rates") double fpp) {
    CountingBloomFilter<Long> filter = empty(4L * keys, fpp);
    List<Long> all = Rates.keys(KeyShape.SEQUENTIAL, 0, keys);
    filter.putEach(all);
    filter.putEach(all.subList(0, keys / 3));
    assertEquals(0, filter.saturatedCounters());
    assertEquals(keys, filter.removeEach(all));
    all.subList(0, keys / 3).forEach(key -> assertTrue(filter.remove(key)));
    assertArrayEquals(Stored.bytes(empty(4L * keys, fpp)), Stored.bytes(filter));
  }

  @Property(seed = "72", tries = 40)
  void removeOfAnAbsentKeyChangesNoByte(@ForAll("rates") double fpp) {
    CountingBloomFilter<Long> filter = (CountingBloomFilter<Long>) filled(100, fpp);
    byte[] before = Stored.bytes(filter);
    for (long key = -2000; key < 0; key++) {
      if (!filter.mightContain(key)) {
        assertFalse(filter.remove(key));
        assertFalse(filter.removeLong(key));
        assertFalse(filter.removeHash(longFunnel().hash(key)));
        assertEquals(0, filter.removeEach(List.of(key)));
        assertEquals(0, filter.countAtMost(key));
      }
    }
    assertArrayEquals(before, Stored.bytes(filter));
  }

  @Example
  void countersStickAtFifteen() {
    CountingBloomFilter<Long> filter = empty(10_000, 0.01);
    for (int puts = 1; puts <= 14; puts++) {
      assertEquals(puts == 1, filter.put(7L));
      assertEquals(puts, filter.countAtMost(7L));
    }
    assertEquals(0, filter.saturatedCounters());
    filter.put(7L);
    byte[] saturated = Stored.bytes(filter);
    assertEquals(6, filter.saturatedCounters());
    assertEquals(Long.MAX_VALUE, filter.countAtMost(7L));
    filter.put(7L);
    for (int i = 0; i < 40; i++) {
      assertTrue(filter.removeHash(longFunnel().hash(7L)));
    }
    assertArrayEquals(saturated, Stored.bytes(filter));
  }

  @Property(seed = "73")
  void saturatingSumAddsEachPairOfCounters(@ForAll long seed) {
    long a = new SplittableRandom(seed).nextLong();
    long b = new SplittableRandom(~seed).nextLong();
    for (int shift = 0; shift < 64; shift += 4) {
      assertEquals(
          Math.min(15, ((a >>> shift) & 15) + ((b >>> shift) & 15)),
          (CounterTable.saturatingSum(a, b) >>> shift) & 15);
    }
  }

  @Property(seed = "74", tries = 30)
  void snapshotAnswersAlikeAtAQuarterOfTheSize(
      @ForAll("sizes") int keys, @ForAll("rates") double fpp) throws IOException {
    // Twenty times as many keys reach the size at which batches prefetch.
    CountingBloomFilter<Long> filter =
        (CountingBloomFilter<Long>) filled(keys > 9999 ? 20 * keys : keys, fpp);
    BloomView<Long> snapshot = filter.snapshot();
    for (BloomView<Long> view :
        List.<BloomView<Long>>of(
            snapshot,
            FilterFiles.read(Stored.stream(snapshot), longFunnel()),
            FilterFiles.wrap(ByteBuffer.wrap(Stored.bytes(snapshot)), longFunnel()))) {
      assertEquals(filter.sizeInBytes() / 4, view.sizeInBytes());
      assertEquals(filter.approximateElementCount(), view.approximateElementCount());
      assertBatchLookupsAnswerAs(filter, view, 0, 1000);
      for (long key = -1000; key < 1000; key++) {
        assertEquals(filter.mightContain(key), view.mightContain(key));
      }
    }
    filter.clear();
    assertTrue(snapshot.mightContain(0L));
  }

  @Example
  void moreGoldenFilesPinTheSnapshotAndOneSlotMasks() throws IOException {
    CountingBloomFilter<String> filter = CountingBloomFilter.create(Golden.FUNNEL, 2000, 0.5);
    Golden.fill(filter);
    Golden.assertPinned(getClass(), "one-slot.bloom", filter);
    Golden.assertPinned(getClass(), "snapshot.bloom", filter.snapshot());
  }

  @Example
  void standardFilterIsNotMergedAndLongCallsNeedLongKeys() {
    assertNotMerged("kind", BloomFilter.create(longFunnel(), 100, 0.01));
    assertThrows(IllegalStateException.class, () -> goldenFilter().removeLong(1));
    assertThrows(IllegalStateException.class, () -> goldenFilter().removeLongs(new long[1], 0, 1));
    assertEquals(empty(999, 0.02).sizeInBytes(), CountingBloomFilter.sizeInBytes(999, 0.02));
  }
}
