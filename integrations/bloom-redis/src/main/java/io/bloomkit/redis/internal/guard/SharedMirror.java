package io.bloomkit.redis.internal.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.bloomkit.Funnel;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CacheGuard.State;
import io.bloomkit.counting.internal.KeyMirror;
import io.bloomkit.internal.format.Header;
import io.bloomkit.redis.SharedFilterException;
import io.bloomkit.redis.internal.store.Catalog;
import io.bloomkit.redis.internal.store.CatalogEntry;
import io.bloomkit.redis.internal.store.Generation;
import io.bloomkit.redis.internal.store.Shards;
import io.bloomkit.redis.internal.wire.Timing;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/*
 * No write ever waits for Redis twice, or fails for it. After a call has failed, look-ups go to the
 * store and inserts go ahead without Redis, until a heartbeat gets through. If inserts were missed or
 * lost, that heartbeat suspends the guard as a bulk write does, and no rebuild ends until they have.
 *
 * Other servers could ask a Redis that has just come back before that heartbeat arrives. So Redis also
 * suspends the guard when a client's heartbeat is overdue, and GuardFilters trusts no answer past the
 * time at which one would be.
 */

/** A cache guard's storage in Redis, and what it does without Redis. Thread-safe. */
public final class SharedMirror implements KeyMirror {
  private static final System.Logger LOG = System.getLogger(CacheGuard.class.getName());

  private final Catalog catalog;
  private final Timing timing;
  private final LongFunction<Header> headers;
  private final GuardFilters filters;
  private final InsertRegister register;
  private final OwnInserts own;
  private final String client = Long.toHexString(new SecureRandom().nextLong());
  private final AtomicLong transactions = new AtomicLong();
  private final AtomicBoolean unreachable = new AtomicBoolean();
  private final AtomicBoolean heartbeatScheduled = new AtomicBoolean();
  private final Lock heartbeatTurn = new ReentrantLock();
  private volatile boolean open = true;

  /** Whether Redis expects another heartbeat. */
  private volatile boolean registered;

  /** Refuses a name that stands for something else, if Redis is there to say so. */
  public SharedMirror(Catalog catalog, LongFunction<Header> headers, Funnel<?> funnel) {
    this.catalog = catalog;
    this.timing = catalog.client().timing();
    this.headers = headers;
    this.filters = new GuardFilters(catalog, funnel);
    this.register = new InsertRegister(catalog);
    this.own = new OwnInserts(timing.lease());
    try {
      Generation serving = catalog.read().serving();
      String objection = serving == null ? null : serving.header().objectionTo(funnel);
      if (objection != null) {
        throw new IllegalArgumentException(catalog.name() + " " + objection);
      }
      heartbeat();
    } catch (SharedFilterException e) {
      noteFailure(e);
    }
  }

  @Override
  public Answer lookUp(long hash) {
    return ifInTouch(() -> filters.lookUp(hash), Answer.NOT_READY);
  }

  @Override
  public long lastBypass() {
    return catalog.lastSeenBypass();
  }

  @Override
  public Inserts newInserts(Duration window) {
    return new Transaction(window);
  }

  private final class Transaction implements Inserts {
    private final String id = client + ":" + transactions.incrementAndGet();
    private final Duration window;
    private OwnInserts.@Nullable Running running;
    private int count;

    Transaction(Duration window) {
      this.window = window;
    }

    @Override
    public void begin(long[] hashes) {
      running = running == null ? own.begin(window) : running;
      if (own.isKnown(running) && !tried(() -> registerAndCount(hashes))) {
        own.missed(running);
      }
      count += hashes.length;
      scheduleHeartbeat();
    }

    private void registerAndCount(long[] hashes) {
      CatalogEntry entry;
      do {
        entry = register.register(id, count, hashes, own.timeToLive());
        own.sawEpoch(entry.epoch(), true);
      } while (!filters.count(hashes, entry));
    }

    @Override
    public void end(long[] hashes, Duration stayPending) {
      OwnInserts.Running ending = Objects.requireNonNull(running);
      // If this call is missed for inserts that have committed, they only stay pending for longer.
      if (own.isKnown(ending)
          && !tried(() -> endInRedis(hashes, stayPending))
          && !stayPending.isZero()) {
        own.missed(ending);
      }
      own.end(ending, stayPending);
      scheduleHeartbeat();
    }

    private void endInRedis(long[] hashes, Duration stayPending) {
      if (!register.end(id, hashes, stayPending)) {
        own.lost();
      }
    }
  }

  @Override
  public long servingId() {
    Shards serving = catalog.lastSeenServing();
    return serving == null ? NO_FILTER : serving.generation().id();
  }

  @Override
  public Removal uncount(long filterId, long[] hashes) {
    return ifInTouch(() -> filters.uncount(filterId, hashes), Removal.SKIPPED);
  }

  @Override
  public void noteDeletes(long[] hashes, long staleKeys) {
    // Stale keys that Redis misses go with the next rebuild, which the filter's age brings.
    tried(() -> register.noteDeletes(hashes, staleKeys));
  }

  @Override
  public boolean wasJustDeleted(long hash) {
    return ifInTouch(() -> register.wasJustDeleted(hash), false);
  }

  @Override
  public void suspend(State reason) {
    if (!tried(() -> filters.suspend(reason))) {
      own.lost();
      scheduleHeartbeat();
    }
  }

  @Override
  public @Nullable Rebuild beginRebuild(long capacity) {
    return SharedRebuild.begin(catalog, register, headers.apply(capacity));
  }

  @Override
  public Status status() {
    return ifInTouch(
        filters::status, Status.unarmed(unreachable.get() ? State.UNREACHABLE : State.BULK_WRITE));
  }

  @Override
  public Executor executor() {
    return catalog.client().lookUps();
  }

  @Override
  public void setOpen(boolean open) {
    boolean wasOpen = this.open;
    this.open = open;
    if (open != wasOpen && !unreachable.get()) {
      // Not in the background: after a guard, the application closes the connections.
      tryHeartbeat();
    }
  }

  private boolean tried(Runnable call) {
    return ifInTouch(
        () -> {
          call.run();
          return true;
        },
        false);
  }

  private <R> R ifInTouch(Supplier<R> call, R otherwise) {
    if (!unreachable.get() && !own.areUntold()) {
      try {
        return call.get();
      } catch (RuntimeException e) {
        noteFailure(e);
      }
    }
    return otherwise;
  }

  private void noteFailure(RuntimeException cause) {
    if (!unreachable.getAndSet(true)) {
      LOG.log(
          System.Logger.Level.WARNING,
          catalog.name() + " cannot be reached. Look-ups go to the store until it can.",
          cause);
      // If only one connection has failed, the others must hear of a missed insert at once.
      catalog.client().chores().execute(this::tryHeartbeat);
    }
    scheduleHeartbeat();
  }

  private void scheduleHeartbeat() {
    if (!heartbeatScheduled.get() && heartbeatScheduled.compareAndSet(false, true)) {
      Runnable task =
          () -> {
            heartbeatScheduled.set(false);
            if (mustStay() || registered) {
              tryHeartbeat();
            }
          };
      Future<?> unused =
          catalog.client().chores().schedule(task, timing.checkInterval().toMillis(), MILLISECONDS);
    }
  }

  /** A closed guard stays only until Redis has heard all that it needs to. */
  private boolean mustStay() {
    return open || unreachable.get() || own.areUntold() || own.areRunning();
  }

  private void tryHeartbeat() {
    try {
      heartbeat();
      if (own.areUntold()) {
        heartbeat();
      }
    } catch (RuntimeException e) {
      noteFailure(e);
    }
  }

  private void heartbeat() {
    heartbeatTurn.lock();
    try {
      OwnInserts.Report report = own.report();
      registered = mustStay();
      Duration silence = registered ? timing.silence() : Duration.ZERO;
      CatalogEntry entry = register.heartbeat(client, silence, report.unknownKeys());
      if (report.suspend()) {
        filters.suspend(State.BULK_WRITE);
        own.told(report, entry.epoch());
      } else if (registered) {
        own.sawEpoch(entry.epoch(), false);
      }
      if (unreachable.get()) {
        Shards serving = catalog.serving();
        // Throws unless every node of a cluster answers. A lost shard is no outage.
        boolean unused = serving != null && serving.isWhole();
        unreachable.set(false);
      }
    } finally {
      heartbeatTurn.unlock();
    }
    if (registered) {
      scheduleHeartbeat();
    }
  }
}
