package io.bloomkit;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.stats.RateSample;
import io.bloomkit.testing.FixedSizeContract;
import io.bloomkit.testing.Golden;
import io.bloomkit.testing.KeyShape;
import io.bloomkit.testing.Rates;
import io.bloomkit.testing.Significance;
import io.bloomkit.testing.Stored;
import io.bloomkit.testing.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class StandardBloomFilterTest extends FixedSizeContract {
  @Override
  protected <T> HashedFilter<T> create(Funnel<? super T> funnel, long keys, double fpp, long seed) {
    return StandardBloomFilter.create(funnel, Shape.of(keys, fpp), seed);
  }

  @Override
  protected boolean hasOneWinner() {
    return true;
  }

  @Override
  protected <T> BloomFilter<T> read(InputStream in, Funnel<? super T> funnel) throws IOException {
    return BloomFilter.readFrom(in, funnel);
  }

  @Override
  protected <T> BloomFilter<T> read(Path file, Funnel<? super T> funnel) throws IOException {
    return StandardBloomFilter.readFrom(file, funnel);
  }

  @Override
  protected <T> BloomFilter<T> read(byte[] bytes, Funnel<? super T> funnel) throws IOException {
    return StandardBloomFilter.readFrom(bytes, funnel);
  }

  @Override
  protected <T> BloomFilter<T> copy(BloomFilter<T> filter) {
    return ((StandardBloomFilter<T>) filter).copy();
  }

  @Override
  protected BloomFilter<String> goldenFilter() {
    return BloomFilter.create(Golden.FUNNEL, Golden.KEYS, 1e-2);
  }

  @Override
  protected Cells cells() {
    return Cells.BITS;
  }

  @Override
  protected <T> void putAll(BloomFilter<T> into, BloomFilter<T> from) {
    ((StandardBloomFilter<T>) into).putAll(from);
  }

  @Override
  protected <T> boolean isCompatible(BloomFilter<T> one, BloomFilter<T> other) {
    return ((StandardBloomFilter<T>) one).isCompatible(other);
  }

  @Override
  protected void clear(BloomFilter<?> filter) {
    ((StandardBloomFilter<?>) filter).clear();
  }

  @Property(seed = "20", tries = 60)
  void intersectionKeepsCommonKeysAndAddsNone(
      @ForAll List<Long> common, @ForAll List<Long> a, @ForAll List<Long> b) {
    StandardBloomFilter<Long> left = (StandardBloomFilter<Long>) holding(1e-4, a);
    BloomFilter<Long> right = holding(1e-4, b);
    left.putEach(common);
    right.putEach(common);
    StandardBloomFilter<Long> both = left.copy();
    both.retainAll(right);
    for (List<Long> keys : List.of(common, a, b)) {
      for (Long key : keys) {
        assertEquals(left.mightContain(key) && right.mightContain(key), both.mightContain(key));
      }
    }
  }

  @Example
  void mergingWithItselfChangesNothing() {
    StandardBloomFilter<Long> filter = (StandardBloomFilter<Long>) filled(100, 0.01);
    filter.putAll(filter);
    filter.retainAll(filter);
    assertArrayEquals(Stored.bytes(filled(100, 0.01)), Stored.bytes(filter));
  }

  @Example
  void otherLayoutIsNotMerged() {
    StandardBloomFilter<Long> classic =
        StandardBloomFilter.create(longFunnel(), Shape.classic(100, 0.01));
    assertNotMerged("layout", classic);
    assertRefused("layout differs", () -> classic.retainAll(filled(100, 0.01)));
  }

  @Example
  void oneHashServesFiltersOfAnySizeAndSeed() {
    long hash = longFunnel().hash(42L);
    for (int size = 1; size < 100_000; size *= 7) {
      HashedFilter<Long> filter = create(longFunnel(), size, 1e-3, size);
      filter.put(42L);
      assertTrue(filter.mightContainHash(hash));
    }
  }

  @Example
  void seedsGiveIndependentFalsePositives() {
    RateSample inBoth = new RateSample(20_000);
    for (long seed = 0; seed < 60; seed += 2) {
      BloomFilter<Long> one = create(longFunnel(), 5000, 0.1, seed);
      BloomFilter<Long> other = create(longFunnel(), 5000, 0.1, seed + 1);
      one.putEach(Rates.keys(KeyShape.SEQUENTIAL, 0, 5000));
      other.putEach(Rates.keys(KeyShape.SEQUENTIAL, 0, 5000));
      inBoth.addFilter(
          LongStream.range(-20_000, 0)
              .filter(key -> one.mightContain(key) && other.mightContain(key))
              .count());
    }
    Significance.assertAgrees(Math.pow(Shape.of(5000, 0.1).predictedFpp(5000), 2), inBoth);
  }

  @Example
  void segmentedFilterKeepsTheModelsRate() {
    int keys = 2_000_000;
    Significance.assertAgrees(
        Shape.of(keys, 1e-4).predictedFpp(keys),
        Rates.measure(
            KeyShape.SEQUENTIAL, seed -> create(longFunnel(), keys, 1e-4), keys, 1, 40_000_000));
  }

  @Example
  void longBatchesKeepEarlierKeysAndLeaveNothingForTheNextFilter() {
    for (double fpp : new double[] {1e-6, 0.01, 1e-3}) {
      long[] keys = new SplittableRandom(Double.hashCode(fpp)).longs(20_000).toArray();
      StandardBloomFilter<Long> loop = BloomFilter.create(longFunnel(), keys.length, fpp);
      StandardBloomFilter<Long> batched = loop.copy();
      LongStream.of(keys).forEach(loop::putLong);
      batched.putLongs(keys, 0, keys.length / 2);
      batched.putLongs(keys, keys.length / 2, keys.length / 2);
      assertArrayEquals(Stored.bytes(loop), Stored.bytes(batched));
    }
  }

  @Example
  void longBatchesRacingWithSinglePutsLoseNoBit() throws Exception {
    long[] keys = LongStream.range(0, 3000).toArray();
    StandardBloomFilter<Long> expected = BloomFilter.create(longFunnel(), keys.length, 0.01);
    StandardBloomFilter<Long> raced = expected.copy();
    LongStream.of(keys).forEach(expected::putLong);
    for (int round = 0; round < 300; round++) {
      raced.clear();
      Threads.race(
          3,
          thread -> {
            if (thread == 0) {
              LongStream.of(keys).limit(1000).forEach(raced::putLong);
            } else {
              raced.putLongs(keys, thread * 1000, 1000);
            }
          });
      assertArrayEquals(Stored.bytes(expected), Stored.bytes(raced));
    }
  }

  @Example
  void longBatchKeepsTheKeysBeforeANullOne() {
    List<Long> keys = new ArrayList<>(LongStream.range(0, 1000).boxed().toList());
    keys.add(null);
    StandardBloomFilter<Long> filter = BloomFilter.create(longFunnel(), keys.size(), 1e-6);
    assertThrows(NullPointerException.class, () -> filter.putEach(keys));
    assertEquals(1000, filter.mightContainEach(keys.subList(0, 1000), new boolean[1000]));
  }

  @Example
  void moreGoldenFilesPinEveryMaskTableAndSegments() throws IOException {
    assertPinned("one-slot.bloom", Shape.of(Golden.KEYS * 5L, 0.5), 0);
    assertPinned("two-slots.bloom", Shape.of(10_000, 0.1), -7);
    assertPinned("three-lines.bloom", Shape.of(Golden.KEYS * 5L, 1e-6), 1);
    assertPinned("classic.bloom", Shape.classic(Golden.KEYS, 0.01), 0);
    BloomFilter<String> segmented = BloomFilter.create(Golden.FUNNEL, 1_000_000, 1e-5);
    Golden.fill(segmented);
    Golden.assertPinned(getClass(), "segmented.bloom.gz", segmented);
  }

  private void assertPinned(String file, Shape shape, long seed) throws IOException {
    StandardBloomFilter<String> filter = StandardBloomFilter.create(Golden.FUNNEL, shape, seed);
    Golden.fill(filter);
    Golden.assertPinned(getClass(), file, filter);
    assertEquals(shape, BloomFilter.readFrom(Stored.stream(filter), Golden.FUNNEL).shape());
  }
}
