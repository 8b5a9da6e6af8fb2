package io.bloomkit.redis.internal.guard;

import static io.bloomkit.redis.internal.guard.InsertRegister.PAGE;
import static io.bloomkit.redis.internal.store.CatalogEntry.NO_EPOCH;

import io.bloomkit.counting.internal.PendingInserts;
import io.bloomkit.redis.internal.guard.InsertRegister.Insert;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * This client's inserts, which it tells Redis again after an outage or a loss. Counting a row twice
 * only leaves a false positive. Thread-safe.
 */
final class OwnInserts {
  private static final Duration UNTIL_REGISTERED = Duration.ofDays(3650);

  private final InsertRegister register;
  private final Duration lease;
  private final String client = Long.toHexString(new SecureRandom().nextLong());
  private final AtomicLong serials = new AtomicLong();
  private final Map<Long, Deque<Insert>> running = new HashMap<>();

  /** Committed ones too: they may have gone to a primary that another had already replaced. */
  private final PendingInserts recent = new PendingInserts(System::nanoTime);

  private final AtomicLong epochOfRecent = new AtomicLong(NO_EPOCH);
  private volatile long recentUntil = System.nanoTime();
  private volatile Duration commitWindow = Duration.ZERO;

  /** Inserts that have ended without Redis, and whose rows may have been written all the same. */
  private @Nullable PendingInserts unregistered;

  OwnInserts(InsertRegister register, Duration lease) {
    this.register = register;
    this.lease = lease;
  }

  void begin(long hash, Duration window) {
    commitWindow = window;
    Insert insert = new Insert(hash, client + ":" + serials.incrementAndGet());
    try {
      register.register(List.of(insert), timeToLive());
      epochOfRecent.compareAndSet(NO_EPOCH, insert.epoch);
    } finally {
      synchronized (this) {
        running.computeIfAbsent(hash, unused -> new ArrayDeque<>(1)).add(insert);
      }
    }
  }

  /** Covers the window even if this client dies just before it would prolong the insert. */
  private Duration timeToLive() {
    return commitWindow.plus(lease);
  }

  /** If this returns false or throws, Redis lacks some of them until the next {@link #catchUp}. */
  boolean end(long[] hashes, Duration window) {
    Duration remembered = window.isZero() ? commitWindow : window;
    recentUntil = Math.max(recentUntil, System.nanoTime() + remembered.toNanos());
    List<Insert> inserts = new ArrayList<>();
    for (long hash : hashes) {
      addEnded(recent, hash, remembered);
      inserts.add(takeRunning(hash));
    }
    boolean told = false;
    try {
      // An insert that Redis refused must not wait for another timeout here.
      if (inserts.stream().noneMatch(insert -> insert.epoch == NO_EPOCH)) {
        inPages(inserts, page -> endInRedis(page, window));
        told = true;
      }
    } finally {
      if (!told) {
        inserts.forEach(insert -> addUnregistered(insert.hash, 1));
      }
    }
    return told;
  }

  private void endInRedis(List<Insert> inserts, Duration window) {
    if (!register.end(inserts, window)) {
      // A rebuild may have missed their rows.
      register.registerEnded(inserts.stream().mapToLong(insert -> insert.hash).toArray(), window);
    }
  }

  /** Running inserts of one key can stand in for one another. */
  private synchronized Insert takeRunning(long hash) {
    Deque<Insert> ofKey = Objects.requireNonNull(running.get(hash));
    if (ofKey.size() == 1) {
      running.remove(hash);
    }
    return ofKey.remove();
  }

  private static void addEnded(PendingInserts inserts, long hash, Duration window) {
    inserts.begin(hash);
    inserts.end(hash, window);
  }

  private synchronized void addUnregistered(long hash, int count) {
    if (unregistered == null) {
      unregistered = new PendingInserts(System::nanoTime);
    }
    for (int i = 0; i < count; i++) {
      addEnded(unregistered, hash, UNTIL_REGISTERED);
    }
  }

  private synchronized @Nullable PendingInserts takeUnregistered() {
    PendingInserts taken = unregistered;
    unregistered = null;
    return taken;
  }

  /** Whether there are inserts that a loss in Redis would make it necessary to register again. */
  synchronized boolean arePending() {
    return !running.isEmpty() || unregistered != null || System.nanoTime() - recentUntil < 0;
  }

  /** Tells Redis what it may not know. Only one thread at a time may call this. */
  void catchUp() {
    if (!arePending()) {
      return;
    }
    long epoch = register.epoch();
    // Running inserts are the likeliest to commit soon, so they go first.
    inPages(
        runningThat(insert -> insert.epoch != epoch),
        page -> register.register(page, timeToLive()));
    PendingInserts overdue = takeUnregistered();
    if (overdue != null) {
      try {
        register.registerEnded(overdue, commitWindow);
      } catch (RuntimeException | Error e) {
        overdue.forEach(this::addUnregistered);
        throw e;
      }
    }
    if (epoch != epochOfRecent.get()) {
      register.registerEnded(recent, commitWindow);
      epochOfRecent.set(epoch);
    }
    long prolongBefore = System.nanoTime() - lease.toNanos() / 2;
    inPages(
        runningThat(insert -> insert.prolongedAt - prolongBefore < 0),
        page -> register.prolong(page, timeToLive()));
    recent.sweepIfDue();
  }

  private synchronized List<Insert> runningThat(Predicate<Insert> wanted) {
    return running.values().stream().flatMap(Deque::stream).filter(wanted).toList();
  }

  private static void inPages(List<Insert> inserts, Consumer<List<Insert>> action) {
    for (int from = 0; from < inserts.size(); from += PAGE) {
      action.accept(inserts.subList(from, Math.min(inserts.size(), from + PAGE)));
    }
  }
}
