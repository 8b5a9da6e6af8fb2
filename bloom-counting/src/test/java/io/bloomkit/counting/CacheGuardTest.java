package io.bloomkit.counting;

import static io.bloomkit.Funnels.longFunnel;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.counting.internal.KeyMirror;
import io.bloomkit.counting.internal.LocalMirror;
import io.bloomkit.counting.testing.CacheGuardContract;
import io.bloomkit.testing.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.logging.Logger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CacheGuardTest extends CacheGuardContract {
  private final AtomicLong clock = new AtomicLong();
  private final CacheGuard<Long> guard =
      CacheGuard.<Long>over(longFunnel(), 100, new LocalMirror(1e-9, clock::get))
          .checksPerSecond(0);

  @Override
  protected List<KeyMirror> newMirrors(double fpp) {
    KeyMirror local = new LocalMirror(fpp, System::nanoTime);
    return List.of(local, local);
  }

  private static Stream<Long> keysBelow(long end) {
    return LongStream.range(0, end).boxed();
  }

  private List<Long> lookups() {
    CacheGuard.Stats stats = guard.stats();
    return List.of(stats.avoided(), stats.falsePositives(), stats.found(), stats.unguarded());
  }

  @Test
  void commitWindowIsTenMinutesByDefault() {
    guard.insert(1L, () -> null);
    clock.set(Duration.ofMinutes(10).toNanos());
    guard.rebuild(keys -> {});
    assertTrue(guard.mightExist(1L));
    clock.addAndGet(Duration.ofMillis(2).toNanos());
    guard.rebuild(keys -> {});
    assertFalse(guard.mightExist(1L));
  }

  @Test
  void scanThatReturnsEarlyDisarmsTheGuard() {
    AtomicReference<Consumer<Long>> leaked = new AtomicReference<>();
    guard.rebuild(leaked::set);
    assertThrows(IllegalStateException.class, () -> leaked.get().accept(1L));
    assertTrue(guard.mightExist(1L) && guard.mightExist(2L) && guard.needsRebuild());
  }

  @Test
  void scanThatCanRunOnlyOnceHidesNothingWhenTheGuessIsTooSmall() {
    guard.rebuild(keysBelow(5000).iterator()::forEachRemaining);
    assertTrue(keysBelow(5000).allMatch(guard::mightExist));
    guard.rebuild(100, keysBelow(5000)::forEach);
    assertTrue(keysBelow(5000).allMatch(guard::mightExist));
    assertTrue(guard.stats().armed() && guard.needsRebuild());
    assertNotNull(guard.stats().lastFailure());
  }

  @Test
  void guardOfAnEmptyTableArmsAndGrows() {
    CacheGuard<Long> empty = CacheGuard.create(longFunnel(), 0, 0.01);
    empty.rebuild(0, keys -> {});
    assertFalse(empty.mightExist(1L) || empty.needsRebuild());
    empty.rebuild(keys -> keysBelow(1000).forEach(keys));
    assertEquals(2000, empty.stats().capacity());
  }

  @Test
  void filterShrinksWithItsTableButNotBelowTheExpectedKeys() {
    guard.rebuild(keys -> keysBelow(50_000).forEach(keys));
    guard.rebuild(keys -> keysBelow(500).forEach(keys));
    assertEquals(1000, guard.stats().capacity());
    guard.rebuild(7000, keys -> {});
    guard.rebuild(keys -> {});
    assertEquals(7000, guard.stats().capacity());
  }

  @Test
  void queryThatGivesAnOptionalWhereNullMeansMissingIsRefused() {
    List.<Executable>of(
            () -> guard.load(1L, Optional::empty),
            () -> guard.load(1L, () -> OptionalLong.of(1)),
            () -> guard.wrap(Optional::of).apply(1L))
        .forEach(
            call ->
                assertTrue(
                    assertThrows(IllegalArgumentException.class, call)
                        .getMessage()
                        .contains("loadOptional")));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void floodOfAMillionMissesStaysAwayFromTheStore(int threads) throws Exception {
    Random sample = new Random(1);
    CacheGuard<Long> flooded =
        CacheGuard.over(
            longFunnel(),
            100_000,
            new LocalMirror(0.01, clock::get),
            clock::get,
            sample::nextDouble);
    flooded.rebuild(keysBelow(100_000)::forEach);
    LongAdder queries = new LongAdder();
    Threads.race(
        threads,
        thread -> {
          for (long key = -1L - thread; key >= -1_000_000; key -= threads) {
            clock.addAndGet(10_000);
            flooded.exists(
                key,
                () -> {
                  queries.increment();
                  return false;
                });
          }
        });
    assertEquals(1_000_000, queries.sum() + flooded.stats().avoided());
    assertTrue(queries.sum() <= 15_000, queries + " queries");
    // The flood lasts ten seconds.
    assertTrue(flooded.stats().checks() >= 1000, flooded.stats()::toString);
  }

  @Test
  void deleteThatWasReportedWronglyIsFoundOnceNoSnapshotCanExplainIt() {
    guard.checksPerSecond(100).rebuild(List.of(1L)::forEach);
    try (GuardTransaction<Long> writes = guard.begin()) {
      writes.deleted(1L);
      writes.committed();
    }
    assertTrue(guard.exists(1L, () -> true) && guard.stats().armed());
    clock.addAndGet(Duration.ofSeconds(11).toNanos());
    assertTrue(guard.loadAsync(1L, () -> completedFuture(true)).join());
    assertEquals(CacheGuard.State.BYPASSED, guard.stats().state());
  }

  @Test
  void bypassThatGoesOnIsLoggedOnce() {
    List<String> messages = new ArrayList<>();
    Logger log = Logger.getLogger(CacheGuard.class.getName());
    log.setFilter(record -> !messages.add(record.getMessage()));
    try {
      guard.checksPerSecond(100);
      for (int round = 0; round < 3; round++) {
        guard.rebuild(keys -> {});
        assertTrue(guard.exists(1L, () -> true));
      }
    } finally {
      log.setFilter(null);
    }
    assertEquals(3, guard.stats().finds());
    assertEquals(1, messages.size());
    assertTrue(messages.get(0).contains("shared guard"));
  }

  @Test
  void statsCountEachKindOfLookup() {
    assertEquals(0, guard.stats().observedFpp());
    assertNull(guard.wrap(key -> null).apply(9L));
    guard.rebuild(List.of(1L, 2L)::forEach);
    assertEquals("row 1", guard.wrap(key -> "row " + key).apply(1L));
    assertEquals(Optional.of(1L), guard.wrapOptional(Optional::of).apply(1L));
    assertEquals(Optional.empty(), guard.loadOptional(2L, Optional::empty));
    assertEquals(Optional.empty(), guard.wrapOptional(Optional::of).apply(3L));
    assertEquals(Optional.empty(), guard.loadOptional(4L, () -> Optional.of("row")));
    assertFalse(guard.mightExist(5L));
    assertEquals(List.of(3L, 1L, 2L, 1L), lookups());
    assertEquals(0.25, guard.stats().observedFpp());
    guard.checksPerSecond(100);
    assertFalse(guard.exists(2L, () -> false) || guard.exists(6L, () -> false));
    assertFalse(guard.exists(7L, () -> false) || guard.exists(8L, () -> false));
    assertEquals(3, guard.stats().checks());
    assertEquals(0.25, guard.stats().observedFpp());
  }

  @Test
  void futuresAreCountedWhenTheyComplete() {
    guard.rebuild(List.of(1L)::forEach);
    CompletableFuture<String> slow = new CompletableFuture<>();
    CompletableFuture<String> result = guard.loadAsync(1L, () -> slow);
    assertEquals(List.of(0L, 0L, 0L, 0L), lookups());
    slow.complete(null);
    assertNull(result.join());
    assertEquals("row", guard.loadAsync(1L, () -> completedFuture("row")).join());
    assertNull(guard.loadAsync(2L, () -> completedFuture("row")).join());
    assertEquals(
        Optional.empty(),
        guard.loadOptionalAsync(2L, () -> completedFuture(Optional.of("row"))).join());
    assertTrue(
        guard
            .loadAsync(1L, () -> CompletableFuture.failedFuture(new IOException()))
            .isCompletedExceptionally());
    assertEquals(List.of(2L, 1L, 1L, 0L), lookups());
  }

  @Test
  void badArgumentsAreRefused() throws InterruptedException {
    assertThrows(IllegalArgumentException.class, () -> CacheGuard.create(longFunnel(), -1, 0.1));
    assertThrows(IllegalArgumentException.class, () -> guard.rebuild(-1, keys -> {}));
    assertThrows(IllegalArgumentException.class, () -> guard.commitWindow(Duration.ZERO));
    assertThrows(IllegalArgumentException.class, () -> guard.commitWindow(Duration.ofDays(366)));
    assertThrows(IllegalArgumentException.class, () -> guard.start(Duration.ZERO, keys -> {}));
    assertThrows(IllegalArgumentException.class, () -> guard.checksPerSecond(-1));
    assertFalse(guard.awaitArmed(Duration.ofMillis(1)));
    try (CacheGuard<Long> running = guard.start(keys -> {})) {
      assertThrows(IllegalStateException.class, () -> running.start(keys -> {}));
    }
  }
}
