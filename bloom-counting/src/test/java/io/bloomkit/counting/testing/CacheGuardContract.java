package io.bloomkit.counting.testing;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CacheGuard.State;
import io.bloomkit.counting.GuardTransaction;
import io.bloomkit.counting.internal.KeyMirror;
import io.bloomkit.testing.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What a cache guard does, wherever its filter lives. */
public abstract class CacheGuardContract {
  /** So low that no test meets a false positive by chance. */
  private static final double EXACT = 1e-9;

  /** So high that a count taken wrongly soon hides another key. */
  private static final double CROWDED = 0.3;

  private final Set<Long> rows = ConcurrentHashMap.newKeySet();
  private final AtomicInteger scans = new AtomicInteger();
  private final AtomicLong clock = new AtomicLong();
  private final Random sample = new Random(1);
  private CacheGuard<Long> here;
  private CacheGuard<Long> there;

  /**
   * Returns two mirrors of long keys on new, empty storage, as two servers would have them. A local
   * mirror is returned twice. A test may call this several times.
   */
  protected abstract List<KeyMirror> newMirrors(double fpp);

  /** They trust their filters, so that no check can cover up a fault. */
  private List<CacheGuard<Long>> newGuards(long expectedKeys, double fpp) {
    Map<KeyMirror, CacheGuard<Long>> guards = new HashMap<>();
    Function<KeyMirror, CacheGuard<Long>> open =
        mirror ->
            CacheGuard.<Long>over(
                    longFunnel(), expectedKeys, mirror, clock::get, sample::nextDouble)
                .checksPerSecond(0);
    return newMirrors(fpp).stream().map(mirror -> guards.computeIfAbsent(mirror, open)).toList();
  }

  /** Returns the length of the random tests. */
  protected int randomSteps() {
    return 40_000;
  }

  public static void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() < deadline, "waited in vain for " + what);
      LockSupport.parkNanos(5_000_000);
    }
  }

  @SuppressWarnings("DoNotCallSuggester") // It stands in for a store that fails.
  public static boolean timeOut() throws IOException {
    throw new IOException("timed out");
  }

  private void open(long expectedKeys, double fpp) {
    List<CacheGuard<Long>> guards = newGuards(expectedKeys, fpp);
    here = guards.get(0);
    there = guards.get(1);
  }

  /** Arms a guard over the rows from 0 up to {@code count}. */
  private void arm(long count, double fpp) {
    open(Math.max(100, count), fpp);
    LongStream.range(0, count).forEach(rows::add);
    rebuild();
  }

  private void scan(Consumer<Long> keys) {
    scans.incrementAndGet();
    rows.forEach(keys);
  }

  /** Rebuilds on one server, and has the other take notice. */
  private void rebuild() {
    there.rebuild(this::scan);
    here.mightExist(0L);
    there.mightExist(0L);
  }

  private void deleteAndCommit(long key) {
    try (GuardTransaction<Long> writes = here.begin()) {
      rows.remove(key);
      writes.deleted(key);
      writes.committed();
    }
  }

  private void assertNoRowIsHidden() {
    assertTrue(there.stats().armed());
    assertEquals(List.of(), rows.stream().filter(row -> !there.mightExist(row)).toList());
  }

  @Test
  void passesEverythingThroughUntilAScanHasSucceeded() {
    open(100, EXACT);
    assertThrows(IOException.class, () -> here.rebuild(keys -> timeOut()));
    assertTrue(there.mightExist(1L) && there.needsRebuild());
    assertEquals(State.NO_FILTER, there.stats().state());
    here.rebuild(List.of(2L)::forEach);
    assertFalse(there.mightExist(1L) || there.needsRebuild());
    assertTrue(there.mightExist(2L));
  }

  @Test
  void failedScanAndSecondRebuildChangeNothing() {
    arm(2, EXACT);
    assertThrows(
        IOException.class,
        () ->
            here.rebuild(
                keys -> {
                  keys.accept(7L);
                  assertThrows(IllegalStateException.class, () -> there.rebuild(this::scan));
                  timeOut();
                }));
    assertNoRowIsHidden();
    assertFalse(there.mightExist(7L));
  }

  @Test
  void deletesThatRollBackHideNothingAndAskForARebuild() {
    arm(100, EXACT);
    rows.forEach(row -> here.delete(row, () -> true));
    assertNoRowIsHidden();
    assertEquals(100, there.stats().staleKeys());
    assertTrue(there.needsRebuild());
    rebuild();
    assertFalse(here.needsRebuild());
  }

  @Test
  void deletesOfMissingRowsThatClaimSuccessHideNothing() {
    arm(500, CROWDED);
    LongStream.range(1000, 3000).forEach(id -> here.delete(id, () -> true));
    assertNoRowIsHidden();
  }

  @Test
  void fewStaleKeysNeedNoRebuildAndThoseBehindAScanAreRemembered() {
    arm(100, EXACT);
    here.delete(1L, () -> false);
    here.delete(1L, () -> true);
    assertThrows(IOException.class, () -> here.delete(2L, CacheGuardContract::timeOut));
    assertEquals(2, there.stats().staleKeys());
    assertFalse(there.needsRebuild());
    there.rebuild(
        keys -> {
          scan(keys);
          here.delete(3L, () -> rows.remove(3L));
        });
    assertEquals(1, there.stats().staleKeys());
  }

  @Test
  void insertsThatCommitAfterRebuildsAreKept() {
    arm(0, EXACT);
    here.insert(1L, () -> null);
    assertThrows(IOException.class, () -> here.insert(2L, CacheGuardContract::timeOut));
    rebuild();
    there.rebuild(keys -> here.insert(3L, () -> null));
    rows.addAll(List.of(1L, 2L, 3L));
    assertNoRowIsHidden();
  }

  @Test
  void insertIsCarriedWhileItRunsAndThenForTheCommitWindowOnly() throws Exception {
    arm(0, EXACT);
    here.commitWindow(Duration.ofMillis(300));
    here.insert(
        1L,
        () -> {
          here.insert(2L, () -> null);
          awaitForgotten(2L);
          rebuild();
          assertTrue(there.mightExist(1L));
          return null;
        });
    awaitForgotten(1L);
  }

  private void awaitForgotten(long inserted) {
    await(
        "the window to end",
        () -> {
          rebuild();
          return !there.mightExist(inserted);
        });
  }

  @Test
  void transactionCountsAnyNumberOfInsertsAndUncountsDeletesAtItsCommit() {
    arm(50, EXACT);
    try (GuardTransaction<Long> writes = here.begin()) {
      LongStream.range(50, 70).forEach(writes::inserted);
      LongStream.range(70, 100).forEach(writes::queueInsert);
      writes.sendQueued();
      LongStream.range(0, 60).forEach(writes::deleted);
      assertTrue(LongStream.range(0, 100).allMatch(there::mightExist));
      writes.committed();
      assertThrows(IllegalStateException.class, writes::committed);
      assertThrows(IllegalStateException.class, () -> writes.inserted(1L));
    }
    assertTrue(LongStream.range(0, 100).allMatch(key -> there.mightExist(key) == (key >= 60)));
    assertEquals(0, there.stats().staleKeys());
  }

  @Test
  void transactionThatIsClosedWithoutACommitLowersNothingAndMayYetCommit() {
    arm(10, EXACT);
    try (GuardTransaction<Long> writes = here.begin()) {
      rows.forEach(writes::deleted);
      writes.inserted(77L);
    }
    assertNoRowIsHidden();
    rebuild();
    assertTrue(there.mightExist(77L));
  }

  @Test
  void committedInsertIsNotCarriedSoItsDeleteClearsIt() {
    arm(0, EXACT);
    try (GuardTransaction<Long> writes = here.begin()) {
      writes.inserted(1L);
      rows.add(1L);
      writes.committed();
    }
    rebuild();
    deleteAndCommit(1);
    assertFalse(there.mightExist(1L));
  }

  @Test
  void eachPendingInsertOfAKeyKeepsItsOwnCount() {
    arm(0, EXACT);
    for (int inserts : new int[] {2, 3, 20}) {
      long key = inserts;
      for (int i = 0; i < inserts; i++) {
        (i % 3 == 2 ? there : here).insert(key, () -> null);
      }
      rebuild();
      // All but the last commit in turn, and their rows are deleted again.
      for (int i = 1; i < inserts; i++) {
        deleteAndCommit(key);
      }
      rows.add(key);
      assertNoRowIsHidden();
    }
  }

  @Test
  void deleteThatIsReportedTwiceIsUncountedOnce() {
    arm(200, CROWDED);
    try (GuardTransaction<Long> writes = here.begin()) {
      for (long key = 0; key < 100; key++) {
        rows.remove(key);
        writes.deleted(key);
        writes.deleted(key);
      }
      writes.committed();
    }
    assertNoRowIsHidden();
  }

  @Test
  void commitThatIsReportedAfterARebuildLowersNothing() {
    arm(200, CROWDED);
    try (GuardTransaction<Long> writes = here.begin()) {
      rows.removeIf(key -> key < 100);
      rebuild();
      LongStream.range(0, 100).forEach(writes::deleted);
      writes.committed();
    }
    assertNoRowIsHidden();
    assertEquals(100, there.stats().staleKeys());
  }

  @Test
  void deleteOfARowThatTheFilterRulesOutDisarmsTheGuard() {
    arm(10, EXACT);
    rows.addAll(List.of(50L, 51L));
    deleteAndCommit(50);
    assertEquals(State.BYPASSED, there.stats().state());
    assertTrue(there.mightExist(51L) && there.mightExist(52L) && there.needsRebuild());
    rebuild();
    assertNoRowIsHidden();
    assertFalse(here.mightExist(52L));
  }

  @Test
  void bulkWritePassesLookupsThroughUntilARebuildAfterItsCommit() {
    arm(10, EXACT);
    try (GuardTransaction<Long> writes = here.begin()) {
      there.rebuild(keys -> writes.insertedUnknownKeys());
      assertEquals(State.BULK_WRITE, there.stats().state());
      rebuild();
      rows.add(50L);
      assertTrue(there.mightExist(50L) && there.needsRebuild());
      writes.committed();
    }
    assertTrue(there.mightExist(50L));
    rebuild();
    assertNoRowIsHidden();
    assertFalse(here.mightExist(51L));
  }

  @Test
  void firstGuessFiftyTimesTooSmallCostsOneExtraScan() {
    open(100, 0.01);
    LongStream.range(0, 5000).forEach(rows::add);
    rebuild();
    assertEquals(2, scans.get());
    assertEquals(10_000, here.stats().capacity());
    assertEquals(0.5, here.stats().fill(), 0.1);
    here.rebuild(this::scan);
    assertEquals(3, scans.get());
    assertFalse(there.needsRebuild());
    assertNoRowIsHidden();
  }

  @Test
  void timerStopsScanningOnceTheGuardHasCaughtUpWithItsTable() {
    arm(100, 0.01);
    LongStream.range(100, 2000).forEach(key -> here.insert(key, () -> rows.add(key)));
    scans.set(0);
    for (int tick = 0; tick < 10; tick++) {
      if (there.needsRebuild()) {
        there.rebuild(this::scan);
      }
    }
    assertTrue(scans.get() == 1 || scans.get() == 2, scans + " scans");
    assertTrue(there.stats().fill() < 1);
    assertNoRowIsHidden();
  }

  private void armWithChecks(long count, double fpp) {
    arm(count, fpp);
    here.checksPerSecond(100);
    there.checksPerSecond(100);
  }

  private boolean exists(CacheGuard<Long> guard, long key, int perSecond) {
    clock.addAndGet(1_000_000_000 / perSecond);
    return guard.exists(key, () -> rows.contains(key));
  }

  /** Asks for each row 100 times a second, and rebuilds as a started guard would. */
  private void assertCalmTrafficSeesEveryRow(CacheGuard.Scan<Long, RuntimeException> scan) {
    for (long row : rows) {
      assertTrue(exists(here, row, 100), "row " + row);
      if (here.needsRebuild()) {
        here.rebuild(scan);
        // Ends the probation, so that only the sample stands between a row and a "no".
        here.stats();
        clock.addAndGet(Duration.ofMinutes(1).toNanos());
      }
    }
  }

  @Test
  void inCalmTrafficNoRowOfASecondWriterIsHidden() {
    armWithChecks(10, EXACT);
    for (long key = 100; key < 400; key++) {
      assertFalse(exists(here, key, 100));
    }
    assertEquals(300, here.stats().checks());
    LongStream.range(100, 150).forEach(rows::add);
    assertCalmTrafficSeesEveryRow(this::scan);
    assertEquals(1, here.stats().finds());
  }

  @Test
  void inCalmTrafficAScanThatLacksRowsHidesNone() {
    armWithChecks(20, EXACT);
    CacheGuard.Scan<Long, RuntimeException> oneTenant =
        keys -> rows.stream().filter(row -> row < 10).forEach(keys);
    here.rebuild(oneTenant);
    assertCalmTrafficSeesEveryRow(oneTenant);
    assertEquals(10, here.stats().finds());
  }

  @Test
  void inCalmTrafficAFunnelThatIsTooFineHidesNoRow() {
    armWithChecks(10, EXACT);
    // This store ignores a key's sign, as a column may ignore case.
    for (long key = -1; key > -10; key--) {
      long spelling = key;
      assertEquals("row", here.load(spelling, () -> rows.contains(-spelling) ? "row" : null));
      rebuild();
    }
    assertEquals(9, here.stats().finds());
  }

  @Test
  void inCalmTrafficAWronglyReportedDeleteHidesNoRow() {
    armWithChecks(60, CROWDED);
    try (GuardTransaction<Long> writes = there.begin()) {
      LongStream.range(0, 30).forEach(writes::deleted);
      writes.committed();
    }
    assertFalse(rows.stream().allMatch(here::mightExist));
    assertCalmTrafficSeesEveryRow(this::scan);
  }

  @Test
  void inAFloodASecondWriterIsFoundAndNoRowIsHiddenAfterThat() {
    armWithChecks(10, EXACT);
    long missing = -1;
    while (missing > -8000) {
      assertFalse(exists(here, missing--, 4000));
    }
    assertTrue(here.stats().avoided() > 7000);
    long row = 100;
    for (; here.stats().finds() == 0; row++) {
      assertTrue(row < 4000, "the writer was not found");
      rows.add(row);
      exists(here, row, 4000);
      exists(here, missing--, 4000);
    }
    // The writer goes on for over a minute, and each of its rows comes just after a rebuild.
    for (int round = 0; round < 5; round++, row++) {
      assertEquals(State.BYPASSED, there.stats().state());
      rebuild();
      clock.addAndGet(Duration.ofSeconds(59).toNanos());
      for (int i = 0; i < 300; i++) {
        exists(there, missing--, 4000);
      }
      rows.add(row);
      assertTrue(here.mightExist(row) && exists(there, row, 4000) && exists(here, row, 4000));
    }
    rebuild();
    assertFalse(here.stats().armed() || there.stats().armed());
    assertFalse(here.needsRebuild());
    clock.addAndGet(Duration.ofMinutes(1).toNanos());
    assertNoRowIsHidden();
    assertFalse(here.mightExist(-1L));
  }

  @Test
  void rowsThatComeOrGoThroughTheGuardAreNoFinds() {
    armWithChecks(10, EXACT);
    assertTrue(here.exists(20L, () -> there.insert(20L, () -> rows.add(20L))));
    assertTrue(
        here.exists(
            21L,
            () -> {
              toggle(there, 21);
              toggle(there, 21);
              return true;
            }));
    // A query on a snapshot still sees rows that were deleted a moment ago.
    toggle(there, 1);
    assertTrue(here.exists(1L, () -> true));
    there.delete(2L, () -> rows.remove(2L));
    rebuild();
    assertTrue(here.exists(2L, () -> true));
    assertEquals(List.of(4L, 0L), List.of(here.stats().checks(), here.stats().finds()));
    assertTrue(here.stats().armed());
  }

  @Test
  void startedGuardRebuildsEvenIfItFindsAFilter() {
    arm(10, EXACT);
    rows.add(50L);
    try (CacheGuard<Long> running = here.start(this::scan)) {
      await("the migration's row", () -> running.mightExist(50L));
    }
  }

  @Test
  void scanMayCallFromSeveralThreads() throws Exception {
    open(30_000, 0.01);
    here.rebuild(
        keys ->
            Threads.race(
                3,
                thread -> LongStream.range(0, 10_000).forEach(i -> keys.accept(3 * i + thread))));
    assertTrue(LongStream.range(0, 30_000).allMatch(there::mightExist));
    assertEquals(1, there.stats().fill(), 0.1);
  }

  @Test
  void startedGuardArmsItselfAndRecoversFromAWriterThatBypassesIt() throws Exception {
    open(100, EXACT);
    try (CacheGuard<Long> running = here.start(this::scan)) {
      assertTrue(running.awaitArmed(Duration.ofSeconds(60)));
      assertFalse(running.mightExist(1L));
      rows.addAll(List.of(1L, 2L));
      deleteAndCommit(1);
      await("the second rebuild", () -> running.stats().rebuilds() == 2);
      assertNoRowIsHidden();
      assertFalse(there.mightExist(1L));
    }
  }

  @Test
  void noMixOfCommitsRollbacksLateCommitsLiesAndRebuildsHidesARow() {
    for (int seed = 1; seed <= 4; seed++) {
      new StoreModel(newGuards(20, CROWDED), seed).runAnything(randomSteps() / 4);
    }
  }

  @Test
  void withCommitsReportedDeletedKeysStopReachingTheStoreWithoutARebuild() {
    new StoreModel(newGuards(100, EXACT), 1).runReportedCommits(randomSteps() / 10);
  }

  @Test
  void noRowIsHiddenOrFoundWhileThreadsWriteAndRebuild() throws Exception {
    open(20, CROWDED);
    here.checksPerSecond(Integer.MAX_VALUE);
    int writers = 2;
    AtomicInteger running = new AtomicInteger(writers);
    Threads.race(
        writers + 1,
        thread -> {
          if (thread == writers) {
            while (running.get() > 0) {
              there.rebuild(rows::forEach);
            }
            return;
          }
          try {
            SplittableRandom random = new SplittableRandom(thread);
            for (int i = 0; i < randomSteps() || there.stats().rebuilds() < 20; i++) {
              // Each writer owns its keys, so it knows that a row stays while it looks.
              toggle(thread == 0 ? here : there, random.nextLong(20) * writers + thread);
              long key = random.nextLong(20) * writers + thread;
              assertTrue(here.mightExist(key) || !rows.contains(key));
              long anyKey = random.nextLong(20L * writers);
              here.exists(anyKey, () -> rows.contains(anyKey));
            }
          } finally {
            running.decrementAndGet();
          }
        });
    assertTrue(here.stats().avoided() > 0 && here.stats().checks() > 0);
    assertEquals(0, here.stats().finds());
  }

  private void toggle(CacheGuard<Long> guard, long key) {
    try (GuardTransaction<Long> writes = guard.begin()) {
      if (rows.remove(key)) {
        writes.deleted(key);
      } else {
        writes.inserted(key);
        rows.add(key);
      }
      writes.committed();
    }
  }
}
