package io.bloomkit.testing;

import static io.bloomkit.Funnels.integerFunnel;
import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.stats.Interval;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** What the variants of a fixed size promise besides: merging, their memory, and a capacity. */
public abstract class FixedSizeContract extends HeapFilterContract {
  protected abstract Cells cells();

  protected abstract <T> void putAll(BloomFilter<T> into, BloomFilter<T> from);

  protected abstract <T> boolean isCompatible(BloomFilter<T> one, BloomFilter<T> other);

  protected abstract void clear(BloomFilter<?> filter);

  @Example
  public void memoryIsWithinATenthOfTheTextbook() {
    for (double fpp = 0.1; fpp >= 1e-9; fpp *= 0.9) {
      for (long keys : new long[] {10_000, 10_301, 17_777, 1_000_003, 500_000_000}) {
        double textbook = (double) keys * -Math.log(fpp) / Math.pow(Math.log(2), 2);
        long slots = Sizing.paired(cells(), keys, fpp).slots();
        assertTrue((double) slots <= 1.10 * textbook, keys + " keys at " + fpp);
      }
    }
    assertEquals(Sizing.paired(cells(), 10_000, 0.01).bytes(), filled(10_000, 0.01).sizeInBytes());
  }

  @Property(seed = "7", tries = 60)
  public void unionEqualsPuttingAllKeysInAnyOrder(
      @ForAll List<Long> a,
      @ForAll List<Long> b,
      @ForAll List<Long> c,
      @ForAll("rates") double fpp) {
    BloomFilter<Long> all = holding(fpp, a);
    all.putEach(b);
    all.putEach(c);
    BloomFilter<Long> leftFirst = holding(fpp, a);
    putAll(leftFirst, holding(fpp, b));
    putAll(leftFirst, holding(fpp, c));
    putAll(leftFirst, holding(fpp, List.of()));
    BloomFilter<Long> rest = holding(fpp, b);
    putAll(rest, holding(fpp, a));
    BloomFilter<Long> rightFirst = holding(fpp, c);
    putAll(rightFirst, rest);
    assertArrayEquals(Stored.bytes(all), Stored.bytes(leftFirst));
    assertArrayEquals(Stored.bytes(all), Stored.bytes(rightFirst));
  }

  protected final BloomFilter<Long> holding(double fpp, List<Long> keys) {
    BloomFilter<Long> filter = create(longFunnel(), 60, fpp);
    filter.putEach(keys);
    return filter;
  }

  @Example
  public void unionLosesNoPutThatRacesWithIt() throws Exception {
    for (int round = 0; round < 300; round++) {
      BloomFilter<Long> target = create(longFunnel(), 2000, 1e-4);
      BloomFilter<Long> source = create(longFunnel(), 2000, 1e-4);
      source.putEach(Rates.keys(KeyShape.SEQUENTIAL, 0, 1000));
      Threads.Lockstep lockstep = new Threads.Lockstep();
      Threads.race(
          2,
          thread -> {
            lockstep.arrive(thread, 1);
            if (thread == 0) {
              putAll(target, source);
            } else {
              LongStream.range(1000, 2000).forEach(target::putLong);
            }
          });
      assertEquals(2000, Rates.hits(target, KeyShape.SEQUENTIAL, 0, 2000));
    }
  }

  @Example
  public void mergeOfDifferentFiltersNamesTheFieldAndChangesNeither() {
    assertNotMerged("expectedKeys", create(longFunnel(), 101, 0.01));
    assertNotMerged("fpp", create(longFunnel(), 100, 0.0101));
    assertNotMerged("seed", create(longFunnel(), 100, 0.01, 1));
    assertNotMerged("funnel", create(Funnels.named("ids", longFunnel()), 100, 0.01));
    assertTrue(isCompatible(filled(100, 0.01), create(longFunnel(), 100, 0.01)));
  }

  protected final void assertNotMerged(String field, BloomFilter<Long> other) {
    BloomFilter<Long> filter = filled(100, 0.01);
    other.put(-1L);
    byte[] ours = Stored.bytes(filter);
    byte[] theirs = Stored.bytes(other);
    assertFalse(isCompatible(filter, other));
    assertRefused(field + " differs", () -> putAll(filter, other));
    assertArrayEquals(ours, Stored.bytes(filter));
    assertArrayEquals(theirs, Stored.bytes(other));
  }

  @Example
  public void unnamedFunnelsMergeOnlyWithThemselves() {
    Funnel<Integer> plain = (key, into) -> into.putInt(key);
    Funnel<Integer> negated = (key, into) -> into.putInt(-key);
    assertTrue(isCompatible(create(plain, 9, 0.1), create(plain, 9, 0.1)));
    assertRefused("Funnels.named", () -> putAll(create(plain, 9, 0.1), create(negated, 9, 0.1)));
    assertFalse(
        isCompatible(
            create(Funnels.sequentialFunnel(plain), 9, 0.1),
            create(Funnels.sequentialFunnel(negated), 9, 0.1)));
    assertTrue(
        isCompatible(
            create(Funnels.named("int", plain), 9, 0.1),
            create(
                Funnels.<Integer>named("int", (key, into) -> integerFunnel().funnel(key, into)),
                9,
                0.1)));
  }

  @Example
  public void clearGivesAnEmptyFilter() {
    BloomFilter<Long> filter = filled(1000, 0.01);
    clear(filter);
    assertArrayEquals(Stored.bytes(create(longFunnel(), 1000, 0.01)), Stored.bytes(filter));
  }

  @Example
  public void fullFilterReportsItself() {
    BloomFilter<Long> filter = create(longFunnel(), 10, 0.01);
    filter.putEach(Rates.keys(KeyShape.SEQUENTIAL, 0, 100_000));
    assertEquals(1.0, filter.expectedFpp());
    assertEquals(Long.MAX_VALUE, filter.approximateElementCount());
    assertTrue(filter.isOverCapacity());
  }

  @Property(seed = "8", tries = 100)
  public void capacitySignalIsOffAtCapacityAndOnWellPastIt(
      @ForAll("sizes") int keys, @ForAll("rates") double fpp) {
    BloomFilter<Long> filter = filled(keys, fpp);
    assertFalse(filter.isOverCapacity());
    filter.putEach(Rates.keys(KeyShape.SEQUENTIAL, keys, 2 * keys + 2000));
    assertTrue(filter.isOverCapacity());
  }

  @Example
  public void capacitySignalSeesTwoPercentTooManyInALargeFilter() {
    BloomFilter<Long> filter = filled(100_000, 0.01);
    filter.putEach(Rates.keys(KeyShape.SEQUENTIAL, 100_000, 2000));
    assertTrue(filter.isOverCapacity());
  }

  @Example
  public void estimatedCountIsAsOftenAboveTheTruthAsBelow() {
    int above = 0;
    int rounds = 300;
    for (int seed = 0; seed < rounds; seed++) {
      BloomFilter<Long> filter = create(longFunnel(), 20_000, 0.01, seed);
      filter.putEach(Rates.keys(KeyShape.SEQUENTIAL, 0, 15_000));
      above += filter.approximateElementCount() > 15_000 ? 1 : 0;
    }
    assertTrue(Interval.clopperPearson(above, rounds, Significance.alpha()).contains(0.5));
  }

  @Example
  public void smallFilterTakesAtMost200BytesBesideItsTable() throws Exception {
    byte[] stored = filled(20, 0.01).toByteArray();
    BloomFilter<Long> other = filled(20, 0.01);
    for (Callable<BloomFilter<Long>> source :
        List.<Callable<BloomFilter<Long>>>of(
            () -> create(longFunnel(), 20, 0.01), () -> read(stored, longFunnel()))) {
      List<BloomFilter<Long>> filters = new ArrayList<>(200_000);
      long before = heapInUse();
      while (filters.size() < 200_000) {
        BloomFilter<Long> filter = source.call();
        filter.putEach(List.of(1L, 2L));
        putAll(filter, other);
        filters.add(filter);
      }
      long beside = (heapInUse() - before) / filters.size() - other.sizeInBytes();
      filters.clear();
      assertTrue(beside > 0 && beside <= 200, beside + " bytes");
    }
  }

  private static long heapInUse() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
