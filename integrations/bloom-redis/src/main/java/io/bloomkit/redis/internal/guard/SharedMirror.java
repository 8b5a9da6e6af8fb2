package io.bloomkit.redis.internal.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.bloomkit.Funnel;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CacheGuard.State;
import io.bloomkit.counting.internal.KeyMirror;
import io.bloomkit.internal.format.Header;
import io.bloomkit.redis.SharedFilterException;
import io.bloomkit.redis.internal.store.Catalog;
import io.bloomkit.redis.internal.store.Generation;
import io.bloomkit.redis.internal.store.Shards;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/*
 * After any call has failed, look-ups go to the store without asking Redis. A background check ends
 * that, once Redis answers and has been told of everything that it missed. The same check runs while
 * this client has pending inserts, to notice a loss.
 */

/** A cache guard's storage in Redis, and what it does without Redis. Thread-safe. */
public final class SharedMirror implements KeyMirror {
  private static final System.Logger LOG = System.getLogger(CacheGuard.class.getName());

  private final Catalog catalog;
  private final LongFunction<Header> headers;
  private final GuardFilters filters;
  private final InsertRegister register;
  private final OwnInserts inserts;
  private final AtomicBoolean checkScheduled = new AtomicBoolean();
  private final AtomicLong unsentStaleKeys = new AtomicLong();
  private final AtomicReference<@Nullable State> unsentSuspension = new AtomicReference<>();
  private final AtomicLong failures = new AtomicLong();

  /** The number of failures before the last check that succeeded began. */
  private volatile long repairedFailures;

  /** Refuses a name that stands for something else, if Redis is there to say so. */
  public SharedMirror(Catalog catalog, LongFunction<Header> headers, Funnel<?> funnel) {
    this.catalog = catalog;
    this.headers = headers;
    this.filters = new GuardFilters(catalog, funnel);
    this.register = new InsertRegister(catalog, filters);
    this.inserts = new OwnInserts(register, catalog.client().timing().lease());
    try {
      Generation serving = catalog.read().serving();
      String objection = serving == null ? null : serving.header().objectionTo(funnel);
      if (objection != null) {
        throw new IllegalArgumentException(catalog.name() + " " + objection);
      }
    } catch (SharedFilterException e) {
      noteFailure(e);
    }
  }

  @Override
  public Answer lookUp(long hash) {
    return ifReachable(() -> filters.lookUp(hash), Answer.NOT_READY);
  }

  @Override
  public void beginInsert(long hash, Duration window) {
    try {
      inserts.begin(hash, window);
    } catch (RuntimeException e) {
      noteFailure(e);
      throw e;
    }
    scheduleCheck();
  }

  @Override
  public void endInserts(long[] hashes, Duration window) {
    try {
      if (!inserts.end(hashes, window)) {
        noteFailure(null);
      }
    } catch (RuntimeException e) {
      noteFailure(e);
    }
    scheduleCheck();
  }

  @Override
  public long servingId() {
    Shards serving = catalog.lastSeenServing();
    return serving == null ? NO_FILTER : serving.generation().id();
  }

  @Override
  public Removal uncount(long filterId, long[] hashes) {
    return ifReachable(() -> filters.uncount(filterId, hashes), Removal.SKIPPED);
  }

  @Override
  public void addStale(long keys) {
    if (!ifReachable(() -> sendStale(keys), false)) {
      unsentStaleKeys.addAndGet(keys);
      scheduleCheck();
    }
  }

  private boolean sendStale(long keys) {
    return catalog.send(catalog.operation("add-stale").add(keys)).done();
  }

  @Override
  public void suspend(State reason) {
    if (!ifReachable(() -> filters.suspend(reason).done(), false)) {
      unsentSuspension.set(reason);
      noteFailure(null);
    }
  }

  @Override
  public @Nullable Rebuild beginRebuild(long capacity) {
    return SharedRebuild.begin(catalog, register, headers.apply(capacity));
  }

  @Override
  public Status status() {
    return ifReachable(filters::status, Status.unarmed(State.UNREACHABLE));
  }

  private boolean isReachable() {
    return failures.get() == repairedFailures;
  }

  private <R> R ifReachable(Supplier<R> call, R otherwise) {
    if (isReachable()) {
      try {
        return call.get();
      } catch (RuntimeException e) {
        noteFailure(e);
      }
    }
    return otherwise;
  }

  private void noteFailure(@Nullable RuntimeException cause) {
    if (failures.getAndIncrement() == repairedFailures) {
      LOG.log(
          System.Logger.Level.WARNING,
          catalog.name() + " cannot be reached. Look-ups go to the store until it can.",
          cause);
    }
    scheduleCheck();
  }

  private void scheduleCheck() {
    if (!checkScheduled.get() && checkScheduled.compareAndSet(false, true)) {
      long delay = catalog.client().timing().checkInterval().toMillis();
      Future<?> unused = catalog.client().chores().schedule(this::check, delay, MILLISECONDS);
    }
  }

  private void check() {
    try {
      catchUp();
    } catch (RuntimeException e) {
      noteFailure(e);
    } finally {
      checkScheduled.set(false);
      if (!isReachable() || inserts.arePending() || unsentStaleKeys.get() > 0) {
        scheduleCheck();
      }
    }
  }

  private void catchUp() {
    long failuresSoFar = failures.get();
    inserts.catchUp();
    State suspension = unsentSuspension.get();
    if (suspension != null) {
      filters.suspend(suspension);
      unsentSuspension.compareAndSet(suspension, null);
    }
    long staleKeys = unsentStaleKeys.get();
    if (staleKeys > 0 && sendStale(staleKeys)) {
      unsentStaleKeys.addAndGet(-staleKeys);
    }
    if (failuresSoFar != repairedFailures) {
      Shards serving = catalog.serving();
      // Throws unless every node of a cluster answers. A lost shard is no outage.
      boolean unused = serving != null && serving.isWhole();
      repairedFailures = failuresSoFar;
    }
  }
}
