package io.bloomkit.counting;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.testing.Threads;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CacheGuardTest {
  private final Set<Long> rows = ConcurrentHashMap.newKeySet();
  private final AtomicLong clock = new AtomicLong();
  private final CacheGuard<Long> guard =
      CacheGuard.over(longFunnel(), new LocalMirror(100, 1e-9, clock::get));

  private boolean reachesStore(long key) {
    return guard.load(key, () -> "asked") != null;
  }

  private static boolean fail() throws IOException {
    throw new IOException("timed out");
  }

  @Test
  void passesEverythingThroughUntilAScanHasSucceeded() {
    assertTrue(reachesStore(1) && guard.needsRebuild());
    assertThrows(IOException.class, () -> guard.rebuild(keys -> fail()));
    assertTrue(reachesStore(1));
    guard.rebuild(List.of(2L)::forEach);
    assertFalse(reachesStore(1) || guard.needsRebuild());
    assertTrue(reachesStore(2));
  }

  @Test
  void scanThatFailsHalfwayLeavesTheGuardAsItWas() {
    guard.rebuild(List.of(1L, 2L)::forEach);
    assertThrows(
        IOException.class,
        () ->
            guard.rebuild(
                5,
                keys -> {
                  keys.accept(3L);
                  fail();
                }));
    assertTrue(reachesStore(1) && reachesStore(2));
    assertFalse(reachesStore(3));
    guard.rebuild(keys -> LongStream.range(0, 100).boxed().forEach(keys));
    assertFalse(guard.needsRebuild());
  }

  @Test
  void keyIsCountedBeforeItsInsertAndUntilItsDelete() {
    guard.rebuild(rows::forEach);
    assertTrue(guard.insert(1L, () -> reachesStore(1)));
    assertFalse(guard.delete(1L, () -> false));
    assertThrows(IOException.class, () -> guard.delete(1L, CacheGuardTest::fail));
    assertTrue(guard.delete(1L, () -> reachesStore(1)));
    assertFalse(reachesStore(1));
  }

  @Test
  void insertThatOutlastsARebuildIsInTheNewFilter() {
    guard.insert(
        1L,
        () -> {
          guard.rebuild(rows::forEach);
          guard.rebuild(rows::forEach);
          return rows.add(1L);
        });
    assertTrue(reachesStore(1));
  }

  @Test
  void insertBehindTheScanIsInTheNewFilter() {
    guard.rebuild(keys -> guard.insert(1L, () -> rows.add(1L)));
    assertTrue(reachesStore(1));
  }

  @Test
  void settledInsertIsForgottenByRebuilds() {
    guard.insert(1L, () -> true);
    guard.rebuild(rows::forEach);
    assertFalse(reachesStore(1));
  }

  @Test
  void failedInsertIsCountedForAsLongAsItMightCommit() {
    assertThrows(IOException.class, () -> guard.insert(1L, CacheGuardTest::fail));
    clock.set(LocalMirror.DOUBT.toNanos());
    guard.rebuild(rows::forEach);
    assertTrue(reachesStore(1));
    clock.incrementAndGet();
    guard.rebuild(rows::forEach);
    assertFalse(reachesStore(1));
  }

  @Test
  void lateRemoveMissesAFilterThatNeverCountedTheRow() {
    // So full that every absent key tests positive, and removing one takes from the others.
    List<Long> others = LongStream.range(0, 60).boxed().toList();
    for (long victim = 100; victim < 300; victim++) {
      CacheGuard<Long> crowded = CacheGuard.create(longFunnel(), 1, 0.5);
      crowded.rebuild(List.of(victim)::forEach);
      crowded.delete(
          victim,
          () -> {
            crowded.rebuild(others::forEach);
            return true;
          });
      others.forEach(key -> assertEquals(key, crowded.load(key, () -> key)));
    }
  }

  @Test
  void secondRebuildAndLateKeysAreRefused() {
    AtomicReference<Consumer<Long>> leaked = new AtomicReference<>();
    guard.rebuild(
        keys -> {
          leaked.set(keys);
          assertThrows(IllegalStateException.class, () -> guard.rebuild(rows::forEach));
        });
    assertThrows(IllegalStateException.class, () -> leaked.get().accept(1L));
    assertTrue(reachesStore(1));
  }

  @Test
  void resizeEndsTheNeedToRebuild() {
    LongStream.range(0, 1000).forEach(rows::add);
    guard.rebuild(rows::forEach);
    assertTrue(guard.needsRebuild());
    guard.rebuild(1000, rows::forEach);
    guard.rebuild(rows::forEach);
    assertFalse(guard.needsRebuild());
    assertThrows(IllegalArgumentException.class, () -> CacheGuard.create(longFunnel(), 0, 0.1));
  }

  @Test
  void statsCountEachKindOfLookup() {
    assertEquals(0, guard.stats().observedFpp());
    assertNull(guard.wrap(key -> null).apply(9L));
    guard.rebuild(List.of(1L, 2L)::forEach);
    assertEquals("row 1", guard.wrap(key -> "row " + key).apply(1L));
    assertEquals(Optional.of(1L), guard.wrapOptional(Optional::of).apply(1L));
    assertEquals(Optional.empty(), guard.wrapOptional(key -> Optional.empty()).apply(2L));
    for (long missing = 3; missing < 6; missing++) {
      assertEquals(Optional.empty(), guard.wrapOptional(Optional::of).apply(missing));
    }
    assertEquals(new CacheGuard.Stats(3, 1, 2, 1), guard.stats());
    assertEquals(0.25, guard.stats().observedFpp());
  }

  @Test
  void noRowIsHiddenUnderWritesFailuresAndRebuilds() throws Exception {
    int writers = 3;
    CacheGuard<Long> shared = CacheGuard.over(longFunnel(), new LocalMirror(40, 0.3, clock::get));
    AtomicInteger running = new AtomicInteger(writers);
    AtomicInteger rebuilds = new AtomicInteger();
    Threads.race(
        writers + 1,
        thread -> {
          SplittableRandom random = new SplittableRandom(thread);
          if (thread == writers) {
            while (running.get() > 0) {
              rebuilds.addAndGet(rebuildOrFail(shared, random) ? 1 : 0);
            }
            return;
          }
          try {
            for (int i = 0; i < 150_000 || rebuilds.get() < 200; i++) {
              // Each writer owns its keys, so it knows that the row stays while it looks.
              long key = random.nextLong(20) * writers + thread;
              writeOrFail(shared, key, random);
              long checked = random.nextLong(20) * writers + thread;
              assertEquals(
                  rows.contains(checked),
                  shared.load(checked, () -> rows.contains(checked) ? 1 : null) != null);
            }
          } finally {
            running.decrementAndGet();
          }
        });
    assertTrue(shared.stats().avoided() > 0);
  }

  private boolean rebuildOrFail(CacheGuard<Long> shared, SplittableRandom random) {
    // Failed inserts stay counted, and would in time make every key test positive.
    clock.addAndGet(LocalMirror.DOUBT.toNanos() + 1);
    try {
      shared.rebuild(
          20 + random.nextInt(60),
          keys -> {
            for (Long row : rows) {
              failAtRandom(random, 200);
              keys.accept(row);
            }
          });
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** A store call may fail before or after it has committed. */
  private boolean writeOrFail(CacheGuard<Long> shared, long key, SplittableRandom random) {
    boolean insert = random.nextBoolean();
    CacheGuard.StoreCall<Boolean, IOException> call =
        () -> {
          failAtRandom(random, 50);
          boolean changed = insert ? rows.add(key) : rows.remove(key);
          failAtRandom(random, 50);
          return changed;
        };
    try {
      return insert ? shared.insert(key, call) : shared.delete(key, call);
    } catch (IOException e) {
      return false;
    }
  }

  private static void failAtRandom(SplittableRandom random, int oneIn) throws IOException {
    if (random.nextInt(oneIn) == 0) {
      fail();
    }
  }
}
