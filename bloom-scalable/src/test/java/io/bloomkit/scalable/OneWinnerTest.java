package io.bloomkit.scalable;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.bloomkit.BloomFilter;
import io.bloomkit.Shape;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.ClassicLayout;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.internal.table.BitTable;
import io.bloomkit.testing.Stored;
import io.bloomkit.testing.Threads;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Explores the interleavings of racing puts, in the table that stages share with core. */
@Tag("integration")
class OneWinnerTest {
  private static final long KEY = 100;

  @Test
  void inEveryLayout() {
    for (Shape shape : List.of(Shape.of(10, 0.01), Shape.of(400, 1e-5), Shape.classic(10, 64, 4))) {
      assertOneWinner(StandardBloomFilter.<Long>create(longFunnel(), shape)::copy);
    }
  }

  @Test
  void whileTheLastPlaceOfAStageIsTaken() {
    ScalableBloomFilter<Long> filter = ScalableBloomFilter.create(longFunnel(), 1, 0.01);
    // Sizes the next stage once beforehand, since the checker needs every run to be alike.
    filter.copy().putLongs(new long[] {1, 2}, 0, 2);
    assertOneWinner(filter::copy);
  }

  /** One put has read the time of the old slice, and the other starts the next. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whileASliceEnds(boolean batch) {
    long[] now = {0};
    InstantSource clock = () -> Instant.ofEpochMilli(now[0]);
    ExpiringBloomFilter<Long> empty =
        ExpiringBloomFilter.create(longFunnel(), Duration.ofMillis(4), 10, 0.01, clock);
    Runnable race =
        () -> {
          now[0] = 0;
          BloomFilter<Long> filter = empty.copy();
          AtomicInteger winners = new AtomicInteger();
          BooleanSupplier put =
              () -> {
                winners.addAndGet(
                    batch
                        ? filter.putLongs(new long[] {KEY}, 0, 1, new boolean[1])
                        : filter.putLong(KEY) ? 1 : 0);
                return filter.mightContainLong(KEY);
              };
          Threads.assertTogether(
              put,
              () -> {
                now[0] = 1;
                return put.getAsBoolean();
              });
          assertEquals(1, winners.get());
        };
    // Fills the caches beforehand, since the checker needs every run to be alike.
    race.run();
    Lincheck.runConcurrentTest(1000, race);
  }

  @Test
  void inTablesThatAreSharedAlready() {
    for (Layout layout :
        List.of(
            Sizing.paired(Cells.BITS, 10, 0.01),
            Sizing.paired(Cells.BITS, 400, 1e-5),
            new ClassicLayout(64, 4))) {
      Lincheck.runConcurrentTest(
          100,
          () -> {
            BitTable table = new BitTable(layout, Hashes.GOLDEN);
            table.share();
            AtomicInteger winners = new AtomicInteger();
            BooleanSupplier put =
                () -> winners.addAndGet(table.put(KEY) ? 1 : 0) <= 1 && table.contains(KEY);
            Threads.assertTogether(put, put);
            assertEquals(1, winners.get());
          });
    }
  }

  /** The third writer can be holding the claim, switching or sharing when the others collide. */
  @Test
  void switchToSharedWritingLosesNoBit() {
    // All keys of this filter share one word.
    StandardBloomFilter<Long> empty =
        StandardBloomFilter.create(longFunnel(), Shape.classic(3, 64, 2));
    StandardBloomFilter<Long> third = empty.copy();
    third.putLong(3);
    StandardBloomFilter<Long> all = third.copy();
    all.putLongs(new long[] {1, 2}, 0, 2);
    byte[] expected = Stored.bytes(all);
    Lincheck.runConcurrentTest(
        300,
        () -> {
          StandardBloomFilter<Long> filter = empty.copy();
          Threads.assertTogether(
              () -> filter.putLong(1),
              () -> filter.putLong(2),
              () -> {
                filter.putAll(third);
                return filter.mightContainLong(3);
              });
          assertArrayEquals(expected, Stored.bytes(filter));
        });
  }

  private static void assertOneWinner(Supplier<BloomFilter<Long>> empty) {
    assertFalse(empty.get().mightContainLong(KEY));
    Lincheck.runConcurrentTest(
        200,
        () -> {
          BloomFilter<Long> filter = empty.get();
          AtomicInteger winners = new AtomicInteger();
          BooleanSupplier put =
              () -> {
                winners.addAndGet(filter.putLong(KEY) ? 1 : 0);
                return filter.mightContainLong(KEY);
              };
          Threads.assertTogether(put, put);
          assertEquals(1, winners.get());
        });
  }
}
