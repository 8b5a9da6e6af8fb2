package io.bloomkit.counting.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PendingInsertsTest {
  private static final Duration WINDOW = Duration.ofMinutes(10);

  private final AtomicLong clock = new AtomicLong(-5);
  private final PendingInserts pending = new PendingInserts(clock::get);
  private final long emptySize = pending.sizeInBytes();

  private void insert(long hash) {
    pending.begin(hash);
    pending.end(hash, WINDOW);
  }

  private Map<Long, Integer> contents() {
    Map<Long, Integer> counts = new HashMap<>();
    pending.forEach(counts::put);
    return counts;
  }

  @Test
  void millionFailuresOfOneKeyTakeNoMemory() {
    for (int i = 0; i < 1_000_000; i++) {
      insert(0);
    }
    assertEquals(Map.of(0L, PendingInserts.MAX_COUNT), contents());
    assertEquals(emptySize, pending.sizeInBytes());
  }

  @Test
  void distinctKeysTakeAtMost32BytesEachUntilTheyExpire() {
    for (long keys = 1; keys <= 200_000; keys++) {
      insert(keys);
      assertTrue(keys % 1000 > 0 || pending.sizeInBytes() <= emptySize + 32 * keys);
    }
    assertEquals(200_000, contents().size());
    clock.addAndGet(WINDOW.plusSeconds(1).toNanos());
    pending.sweepIfDue();
    assertEquals(emptySize, pending.sizeInBytes());
  }

  @Test
  void steadyStreamOfKeysKeepsOnlyThoseOfTheWindow() {
    long perWindow = 60_000;
    for (long key = 0; key < 4 * perWindow; key++) {
      clock.addAndGet(WINDOW.toNanos() / perWindow);
      insert(key);
      assertTrue(key % 1000 > 0 || pending.sizeInBytes() <= 32 * perWindow);
    }
  }

  @Test
  void randomInsertsAreCountedAsAListWouldCountThem() {
    SplittableRandom random = new SplittableRandom(1);
    List<Long> running = new ArrayList<>();
    Map<Long, Integer> expected = new HashMap<>();
    for (int step = 0; step < 20_000; step++) {
      clock.addAndGet(WINDOW.toNanos() / 30_000);
      if (running.isEmpty() || random.nextInt(5) < 3) {
        long hash = random.nextLong(-2000, 2000);
        pending.begin(hash);
        running.add(hash);
        expected.merge(hash, 1, Integer::sum);
      } else {
        long hash = running.remove(random.nextInt(running.size()));
        boolean committed = random.nextBoolean();
        pending.end(hash, committed ? Duration.ZERO : WINDOW);
        expected.merge(hash, committed ? -1 : 0, Integer::sum);
      }
    }
    expected.values().removeIf(count -> count == 0);
    assertEquals(expected, contents());

    clock.addAndGet(2 * WINDOW.toNanos());
    pending.sweepIfDue();
    expected.clear();
    running.forEach(hash -> expected.merge(hash, 1, Integer::sum));
    assertEquals(expected, contents());
  }
}
