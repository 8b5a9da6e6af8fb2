package io.bloomkit.internal.table;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.testing.Threads;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClaimedTableTest {
  private static BitTable table(long keys, double fpp) {
    return new BitTable(Sizing.paired(Cells.BITS, keys, fpp), Hashes.multiplier(0, 0));
  }

  private static void putBatch(BitTable table, SplittableRandom random) {
    try (Batch batch = Batch.borrow()) {
      Arrays.setAll(batch.hashes, i -> random.nextLong());
      table.putAll(batch, Batch.CAPACITY);
    }
  }

  @Test
  void oneWriterAtATimeNeverSharesTheTable() throws Exception {
    BitTable table = table(1000, 0.01);
    for (int turn = 0; turn < 3; turn++) {
      Threads.race(1, thread -> putBatch(table, new SplittableRandom(1)));
      table.put(turn);
      table.unite(table);
      table.fill();
    }
    assertFalse(table.isShared());
  }

  @Test
  void collidingWriterWaitsForTheHolderAndThenSharesForGood() throws Exception {
    BitTable table = table(1000, 0.01);
    assertTrue(table.claimBatch(true));
    AtomicInteger progress = new AtomicInteger();
    Threads.race(
        2,
        thread -> {
          if (thread == 0) {
            assertFalse(table.claimBatch(true));
            assertEquals(1, progress.get());
          } else {
            while (!table.contended) {
              Thread.sleep(1);
            }
            progress.set(1);
            table.state = ClaimedTable.FREE;
          }
        });
    assertFalse(table.claim(7));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 1e-6})
  void stackOverflowAtAnyDepthLeavesTheClaimFree(double fpp) {
    BitTable table = table(1000, fpp);
    Batch batch = new Batch(1);
    int[] failures = {0};
    table.put(0);
    table.putAll(batch, 1);
    atEveryDepth(table, () -> table.put(0), failures);
    atEveryDepth(table, () -> table.put(1), failures);
    atEveryDepth(table, () -> table.putAll(batch, 1), failures);
    assertTrue(failures[0] > 0);
    assertEquals(ClaimedTable.FREE, table.state);
  }

  /** Recurses until the stack is full, and then tries the write on the way back until it fits. */
  @SuppressWarnings("InfiniteRecursion")
  private static boolean atEveryDepth(BitTable table, Runnable write, int[] failures) {
    try {
      if (atEveryDepth(table, write, failures) || table.state != ClaimedTable.FREE) {
        return true;
      }
      write.run();
      return true;
    } catch (StackOverflowError e) {
      failures[0]++;
      return false;
    }
  }

  /** Each way of reading a table, as a question about one hash. */
  enum Reader implements BiPredicate<BitTable, Long> {
    LOOKUP,
    BATCH,
    COPY,
    MERGE,
    SAVE,
    COUNT;

    /** For a table that holds no other key. */
    @Override
    public boolean test(BitTable table, Long hash) {
      BitTable other = new BitTable(table.layout, table.multiplier);
      switch (this) {
        case LOOKUP -> other = table;
        case COPY -> other = table.copy();
        case MERGE -> other.unite(table);
        case SAVE -> {
          ByteBuffer words = ByteBuffer.allocate(table.storedWords() * Long.BYTES);
          table.copyWords(0, table.storedWords(), words);
          words.asLongBuffer().get(other.array, HeapTable.PAD, table.storedWords());
        }
        case BATCH -> {
          Batch batch = new Batch(1);
          batch.hashes[0] = hash;
          return table.findAll(batch, 1) == 1;
        }
        case COUNT -> {
          return table.fill().occupied() == table.layout.slotsPerKey();
        }
      }
      return other.contains(hash);
    }
  }

  /** Hash 0 has a reserved spread, and takes the way with a fence. */
  @ParameterizedTest
  @EnumSource
  void twoThreadsThatPutAndThenReadEachOthersTableNeverBothMiss(Reader reader) throws Exception {
    int rounds = 100_000;
    BitTable[] tables =
        Stream.generate(() -> table(1, 0.01)).limit(2L * rounds).toArray(BitTable[]::new);
    boolean[][] found = new boolean[2][rounds];
    Threads.Lockstep lockstep = new Threads.Lockstep();
    Threads.race(
        2,
        thread -> {
          for (int round = 0; round < rounds; round++) {
            Long hash = round % 4 == 0 ? 0 : Hashes.ofLong(round);
            BitTable ours = tables[thread * rounds + round];
            BitTable theirs = tables[(1 - thread) * rounds + round];
            // The other processor then has the words, and a write to them is slow to arrive.
            found[thread][round] = theirs.hasSlots(hash * theirs.multiplier);
            lockstep.arrive(thread, round);
            ours.put(hash);
            found[thread][round] = reader.test(theirs, hash);
          }
        });
    assertEquals(0, IntStream.range(0, rounds).filter(i -> !found[0][i] && !found[1][i]).count());
  }

  @ParameterizedTest
  @EnumSource
  @Tag("integration")
  void inEveryInterleavingAReaderHasTheKeyThatALookupHasSeen(Reader reader) {
    checkInterleavings(reader);
  }

  @Test
  @Tag("integration")
  void interleavings_rejectAReaderThatSkipsTheAnnouncement() {
    assertThrows(
        AssertionError.class,
        () -> checkInterleavings((table, hash) -> table.hasSlots(hash * table.multiplier)));
  }

  private static void checkInterleavings(BiPredicate<BitTable, Long> reader) {
    BitTable empty = table(1, 0.01);
    Long hash = Hashes.ofLong(1);
    Lincheck.runConcurrentTest(
        200,
        () -> {
          BitTable table = empty.copy();
          Threads.assertTogether(
              () -> table.put(hash), () -> !table.contains(hash) || reader.test(table, hash));
        });
  }

  @Test
  void reservedSpreadsAreNeverTakenForAnnouncements() {
    BitTable table = new BitTable(Sizing.paired(Cells.BITS, 1000, 0.01), 1);
    for (long state = 0; state < 4; state++) {
      table.state = state;
      assertTrue(LongStream.range(0, 5).noneMatch(table::contains));
    }
    table.state = ClaimedTable.FREE;
    for (long spread = 0; spread < 4; spread++) {
      table.put(spread);
      assertTrue(table.contains(spread) && table.state == ClaimedTable.FREE);
    }
  }

  @Test
  void lookupsThatKeepMeetingAPutShareTheTableUnlessABatchComesBetween() {
    BitTable table = table(1000, 0.01);
    for (int meeting = 1; meeting < 2 * ClaimedTable.MAX_MEETINGS; meeting++) {
      assertTrue(table.claim(7 * table.multiplier) && table.contains(7));
      table.endPut(7 * table.multiplier);
      if (meeting == ClaimedTable.MAX_MEETINGS - 1) {
        table.putAll(new Batch(1), 1);
      }
    }
    assertTrue(table.put(7) && table.isShared());
  }

  @Test
  void failingBatchLeavesTheClaimFree() {
    BitTable table = table(1000, 0.01);
    assertThrows(IndexOutOfBoundsException.class, () -> table.putAll(new Batch(1), 2));
    assertEquals(ClaimedTable.FREE, table.state);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void runningCountEqualsAFreshOneAfterEveryKindOfWrite(boolean shared) {
    SplittableRandom random = new SplittableRandom(2);
    BitTable table = table(20_000, 1e-4);
    BitTable other = table(20_000, 1e-4);
    for (int step = 0; step < 400; step++) {
      if (shared && step == 100) {
        table.share();
      }
      putBatch(other, random);
      switch (random.nextInt(20)) {
        case 0 -> table.unite(other);
        case 1 -> table.intersect(other);
        case 2 -> table.clear();
        case 3, 4, 5, 6 -> putBatch(table, random);
        default -> table.put(random.nextLong());
      }
      assertEquals(table.copy().fill(), table.fill());
    }
  }

  @Test
  void runningCountStaysExactThroughRacingPuts() throws Exception {
    BitTable table = table(200_000, 0.01);
    assertEquals(0, table.fill().occupied());
    Threads.race(3, thread -> new SplittableRandom(thread % 2).longs(100_000).forEach(table::put));
    assertEquals(table.copy().fill(), table.fill());
  }
}
