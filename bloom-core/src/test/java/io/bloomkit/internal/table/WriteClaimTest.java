package io.bloomkit.internal.table;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.testing.Threads;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteClaimTest {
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
    assertTrue(table.claim.take());
  }

  @Test
  void collidingWriterWaitsForTheHolderAndThenSharesForGood() throws Exception {
    WriteClaim claim = new WriteClaim();
    assertTrue(claim.take());
    AtomicInteger progress = new AtomicInteger();
    Threads.race(
        2,
        thread -> {
          if (thread == 0) {
            assertFalse(claim.takeInTurn());
            assertEquals(1, progress.get());
          } else {
            while (!claim.hasCollided()) {
              Thread.sleep(1);
            }
            progress.set(1);
            claim.state = WriteClaim.FREE;
          }
        });
    assertFalse(claim.take());
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 1e-6})
  void stackOverflowAtAnyDepthLeavesTheClaimFree(double fpp) {
    BitTable table = table(1000, fpp);
    Batch batch = new Batch(1);
    int[] failures = {0};
    table.put(0);
    table.putAll(batch, 1);
    atEveryDepth(table, () -> table.put(1), failures);
    atEveryDepth(table, () -> table.putAll(batch, 1), failures);
    assertTrue(failures[0] > 0);
    assertEquals(WriteClaim.FREE, table.claim.state);
  }

  /** Recurses until the stack is full, and then tries the write on the way back until it fits. */
  @SuppressWarnings("InfiniteRecursion")
  private static boolean atEveryDepth(BitTable table, Runnable write, int[] failures) {
    try {
      if (atEveryDepth(table, write, failures) || table.claim.state != WriteClaim.FREE) {
        return true;
      }
      write.run();
      return true;
    } catch (StackOverflowError e) {
      failures[0]++;
      return false;
    }
  }

  /** Without a fence at the end of a put, both lookups can miss. */
  @Test
  void twoThreadsThatPutAndThenLookAtEachOthersTableNeverBothMiss() throws Exception {
    int rounds = 50_000;
    BitTable[] tables = {table(rounds, 0.01), table(rounds, 0.01)};
    boolean[][] found = new boolean[2][rounds];
    Threads.Lockstep lockstep = new Threads.Lockstep();
    Threads.race(
        2,
        thread -> {
          for (int round = 0; round < rounds; round++) {
            long hash = Hashes.ofLong(round);
            lockstep.arrive(thread, round);
            tables[thread].put(hash);
            found[thread][round] = tables[1 - thread].contains(hash);
          }
        });
    for (int round = 0; round < rounds; round++) {
      assertTrue(found[0][round] || found[1][round]);
    }
  }

  @Test
  void failingBatchLeavesTheClaimFree() {
    BitTable table = table(1000, 0.01);
    assertThrows(IndexOutOfBoundsException.class, () -> table.putAll(new Batch(1), 2));
    assertEquals(WriteClaim.FREE, table.claim.state);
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
