package io.bloomkit.counting;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.testing.KeyShape;
import io.bloomkit.testing.Rates;
import io.bloomkit.testing.Stored;
import io.bloomkit.testing.Threads;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CountingRaceTest {
  private static final int RESIDENTS = 12;

  /** Two cache lines, so that all keys share words and counters. */
  private static CountingBloomFilter<Long> crowded() {
    CountingBloomFilter<Long> filter = CountingBloomFilter.create(longFunnel(), RESIDENTS, 1e-4);
    LongStream.range(0, RESIDENTS).forEach(filter::putLong);
    return filter;
  }

  /** A new table starts with claimed writes, and switches if the threads collide. */
  private static CountingBloomFilter<Long> copy(CountingBloomFilter<Long> filter, boolean shared) {
    CountingBloomFilter<Long> copy = filter.copy();
    if (shared) {
      ((CountingFilter<Long>) copy).table().share();
    }
    return copy;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void runningCountFollowsPutsAndRemoves(boolean shared) {
    CountingBloomFilter<Long> filter =
        copy(CountingBloomFilter.create(longFunnel(), 3000, 0.01), shared);
    long[] keys = LongStream.range(0, 3000).toArray();
    List<Runnable> steps =
        List.of(
            () -> filter.putLong(-1),
            () -> filter.putLongs(keys, 0, 3000),
            () -> filter.removeLongs(keys, 0, 3000),
            () -> filter.removeLong(-1));
    for (Runnable step : steps) {
      step.run();
      assertEquals(filter.copy().expectedFpp(), filter.expectedFpp());
    }
    assertEquals(0, filter.approximateElementCount());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("integration")
  void everyInterleavingOfPutRemoveAndLookupKeepsAllKeys(boolean shared) {
    byte[] expected = Stored.bytes(crowded());
    CountingBloomFilter<Long> start = crowded();
    Lincheck.runConcurrentTest(
        400,
        () -> {
          CountingBloomFilter<Long> filter = copy(start, shared);
          Threads.assertTogether(
              () -> visit(filter, 100), () -> visit(filter, 100), () -> visit(filter, 101));
          assertArrayEquals(expected, Stored.bytes(filter));
        });
  }

  private static boolean visit(CountingBloomFilter<Long> filter, long key) {
    filter.putLong(key);
    return filter.mightContainLong(key) && filter.mightContainLong(0) && filter.removeLong(key);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("integration")
  void everyInterleavingOfTwoRemovesOfOnePutLowersTheCountersOnce(boolean shared) {
    byte[] expected = Stored.bytes(crowded());
    CountingBloomFilter<Long> start = crowded();
    long key = absentKeyThatSharesItsFirstWord(start);
    start.putLong(key);
    Lincheck.runConcurrentTest(
        400,
        () -> {
          CountingBloomFilter<Long> filter = copy(start, shared);
          AtomicInteger removed = new AtomicInteger();
          BooleanSupplier remove = () -> removed.addAndGet(filter.removeLong(key) ? 1 : 0) <= 1;
          Threads.assertTogether(remove, remove);
          assertEquals(1, removed.get());
          assertArrayEquals(expected, Stored.bytes(filter));
        });
  }

  /** Both removes could lower that word, so another must decide between them. */
  private static long absentKeyThatSharesItsFirstWord(CountingBloomFilter<Long> filter) {
    CounterTable table = ((CountingFilter<Long>) filter).table();
    for (long key = RESIDENTS; ; key++) {
      long spread = Hashes.ofLong(key) * Hashes.multiplier(0, 0);
      if (table.lacking(table.layout().word(spread, 0), table.layout().mask(spread, 0)) == 0
          && !filter.mightContainLong(key)) {
        return key;
      }
    }
  }

  @Test
  void churnOnManyThreadsHidesNoKeyAndLeavesNoTrace() throws Exception {
    CountingBloomFilter<Long> filter = crowded();
    Threads.race(
        4,
        thread -> {
          for (int i = 0; i < 300_000; i++) {
            assertTrue(visit(filter, 100L + i % 50));
            assertTrue(filter.mightContainLong(i % RESIDENTS));
          }
        });
    assertArrayEquals(Stored.bytes(crowded()), Stored.bytes(filter));
  }

  @Test
  void illegalRacingRemovesNeverWrapACounter() throws Exception {
    for (int round = 0; round < 300; round++) {
      CountingBloomFilter<Long> filter = CountingBloomFilter.create(longFunnel(), 100, 0.3, round);
      filter.putEach(Rates.keys(KeyShape.SEQUENTIAL, 0, 100));
      byte[] before = Stored.bytes(filter);
      Threads.Lockstep lockstep = new Threads.Lockstep();
      Threads.race(
          2,
          thread -> {
            for (int key = 1; key < 300; key++) {
              lockstep.arrive(thread, key);
              filter.removeLong(key);
            }
          });
      byte[] after = Stored.bytes(filter);
      for (int i = 128; i < after.length - 4; i++) {
        assertTrue((after[i] & 15) <= (before[i] & 15) && (after[i] & 0xf0) <= (before[i] & 0xf0));
      }
    }
  }
}
