package io.bloomkit.counting.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.GuardTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * A store with transactions and row locks, whose writers and scans take turns in a seeded order on
 * one thread. The range of keys moves on, so that pending inserts cannot come to cover all rows.
 */
final class StoreModel {
  private static final int KEYS = 30;

  private final List<CacheGuard<Long>> guards;
  private final SplittableRandom random;
  private final Set<Long> rows = new TreeSet<>();
  private final Map<Long, Transaction> locks = new HashMap<>();
  private final List<Transaction> open = new ArrayList<>();
  private final List<GuardTransaction<Long>> commitsToReport = new ArrayList<>();
  private long firstKey;
  private int steps;

  StoreModel(List<CacheGuard<Long>> guards, long seed) {
    this.guards = guards;
    this.random = new SplittableRandom(seed);
  }

  void runAnything(int length) {
    while (steps < length) {
      if (random.nextInt(25) == 0) {
        rebuild();
      }
      step();
    }
    commitsToReport.forEach(GuardTransaction::close);
    open.forEach(transaction -> transaction.handle.close());
    assertTrue(guards.get(0).stats().avoided() > 0);
  }

  void runReportedCommits(int length) {
    guards.get(0).rebuild(rows::forEach);
    guards.forEach(guard -> guard.mightExist(0L));
    for (int i = 0; i < length; i++) {
      Transaction transaction = new Transaction(true);
      for (int writes = random.nextInt(8); writes >= 0; writes--) {
        transaction.write(anyKey());
      }
      transaction.commit();
      transaction.handle.committed();
      for (long key : transaction.changes.keySet()) {
        assertEquals(rows.contains(key), anyGuard().mightExist(key));
      }
    }
  }

  private void step() {
    if (++steps % 10 == 0) {
      // The oldest row goes, as a write that the guard need not hear of.
      if (!locks.containsKey(firstKey)) {
        rows.remove(firstKey++);
      }
    }
    int choice = random.nextInt(10);
    if (open.isEmpty() || (choice < 2 && open.size() < 4)) {
      open.add(new Transaction(random.nextInt(4) > 0));
    } else if (choice < 6) {
      open.get(random.nextInt(open.size())).write(anyKey());
    } else if (choice < 8) {
      end(open.remove(random.nextInt(open.size())));
    } else if (choice == 8) {
      anyGuard().delete(anyKey(), () -> true);
    }
    if (!commitsToReport.isEmpty() && random.nextInt(3) == 0) {
      commitsToReport.remove(random.nextInt(commitsToReport.size())).committed();
    }
    for (int i = 0; i < 4; i++) {
      long key = anyKey();
      assertTrue(anyGuard().mightExist(key) || !rows.contains(key), "hidden at step " + steps);
    }
    if (steps % 20 == 0) {
      // No writer here bypasses the guard, so it must never think so.
      assertTrue(anyGuard().stats().state() != CacheGuard.State.BYPASSED, "at step " + steps);
    }
  }

  private void end(Transaction transaction) {
    int choice = random.nextInt(10);
    if (choice < 2) {
      transaction.unlock();
      transaction.handle.close();
    } else if (choice == 2 && transaction.reports) {
      // The commit times out, and the store applies it later.
      transaction.handle.close();
      transaction.reports = false;
      open.add(transaction);
    } else {
      transaction.commit();
      if (transaction.reports) {
        commitsToReport.add(transaction.handle);
      } else {
        transaction.handle.close();
      }
    }
  }

  private void rebuild() {
    try {
      anyGuard().rebuild(this::scanSlowly);
    } catch (ScanFailure expected) {
      // The old filter goes on serving.
    }
  }

  private void scanSlowly(Consumer<Long> keys) throws ScanFailure {
    for (long key = firstKey; key < firstKey + KEYS; key++) {
      if (rows.contains(key)) {
        keys.accept(key);
      }
      if (random.nextInt(4) == 0) {
        step();
      }
    }
    if (random.nextInt(10) == 0) {
      throw new ScanFailure();
    }
  }

  private long anyKey() {
    return firstKey + random.nextInt(KEYS);
  }

  private CacheGuard<Long> anyGuard() {
    return guards.get(random.nextInt(guards.size()));
  }

  private static final class ScanFailure extends Exception {}

  private final class Transaction {
    final CacheGuard<Long> guard = anyGuard();
    final GuardTransaction<Long> handle = guard.begin();

    /** For each key that it has written, whether the row exists afterwards. */
    final Map<Long, Boolean> changes = new HashMap<>();

    /** Whether it uses the handle, and not the guard's insert and delete. */
    boolean reports;

    Transaction(boolean reports) {
      this.reports = reports;
    }

    void write(long key) {
      if (locks.computeIfAbsent(key, unused -> this) != this) {
        return;
      }
      boolean exists = changes.getOrDefault(key, rows.contains(key));
      changes.put(key, !exists);
      if (!reports) {
        boolean unused = exists ? guard.delete(key, () -> true) : guard.insert(key, () -> true);
      } else if (exists) {
        handle.deleted(key);
      } else {
        handle.inserted(key);
      }
    }

    void commit() {
      rows.removeAll(changes.keySet());
      changes.keySet().stream().filter(changes::get).forEach(rows::add);
      unlock();
    }

    void unlock() {
      locks.keySet().removeAll(changes.keySet());
    }
  }
}
