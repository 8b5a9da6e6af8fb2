package io.bloomkit.counting.internal;

import io.bloomkit.Funnels;
import io.bloomkit.counting.CacheGuard.State;
import io.bloomkit.counting.CountingBloomFilter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A guard's storage on this JVM's heap. Lookups, inserts and deletes never wait for a scan. */
public final class LocalMirror implements KeyMirror, KeyMirror.Inserts {
  /** Replaced as a whole, so that an insert cannot miss a filter that is being swapped in. */
  private record Filters(State state, @Nullable Filter serving, @Nullable Filter next) {}

  private final double fpp;
  private final LongSupplier nanoClock;
  private final PendingInserts pending;
  private final PendingInserts recentDeletes;
  private final AtomicLong ids = new AtomicLong(NO_FILTER);
  private final LongAdder staleEver = new LongAdder();
  private long bypasses = NO_BYPASS;
  private volatile Filters filters = new Filters(State.NO_FILTER, null, null);

  public LocalMirror(double fpp, LongSupplier nanoClock) {
    this.fpp = fpp;
    this.nanoClock = nanoClock;
    this.pending = new PendingInserts(nanoClock);
    this.recentDeletes = new PendingInserts(nanoClock);
  }

  @Override
  public Answer lookUp(long hash) {
    Filter serving = filters.serving;
    if (serving == null) {
      return Answer.NOT_READY;
    }
    return serving.counters.mightContainHash(hash) ? Answer.MAYBE : Answer.ABSENT;
  }

  @Override
  public long lastBypass() {
    Filter serving = filters.serving;
    return serving == null ? NO_BYPASS : serving.lastBypass;
  }

  @Override
  public Inserts newInserts(Duration window) {
    return this;
  }

  @Override
  public void begin(long[] hashes) {
    for (long hash : hashes) {
      beginInsert(hash);
    }
  }

  private void beginInsert(long hash) {
    pending.begin(hash);
    if (hash == UNKNOWN_KEYS) {
      suspend(State.BULK_WRITE);
      return;
    }
    Filters now = filters;
    if (now.serving != null) {
      now.serving.counters.putHash(hash);
    }
    if (now.next != null) {
      now.next.counters.putHash(hash);
    }
  }

  @Override
  public void end(long[] hashes, Duration stayPending) {
    for (long hash : hashes) {
      pending.end(hash, stayPending);
    }
  }

  @Override
  public long servingId() {
    Filter serving = filters.serving;
    return serving == null ? NO_FILTER : serving.id;
  }

  @Override
  public Removal uncount(long filterId, long[] hashes) {
    Filter serving = filters.serving;
    if (serving == null || serving.id != filterId) {
      return Removal.SKIPPED;
    }
    for (long hash : hashes) {
      if (!serving.counters.removeHash(hash)) {
        return Removal.KEY_WAS_ABSENT;
      }
    }
    return Removal.DONE;
  }

  @Override
  public void noteDeletes(long[] hashes, long staleKeys) {
    for (long hash : hashes) {
      recentDeletes.begin(hash);
      recentDeletes.end(hash, DELETE_LAG);
    }
    staleEver.add(staleKeys);
  }

  @Override
  public boolean wasJustDeleted(long hash) {
    return recentDeletes.contains(hash);
  }

  @Override
  public synchronized void suspend(State reason) {
    bypasses += reason == State.BYPASSED ? 1 : 0;
    filters = new Filters(reason, null, null);
  }

  @Override
  public @Nullable Rebuild beginRebuild(long capacity) {
    // Allocated outside the lock, which a bulk write would otherwise wait for.
    return filters.next == null ? open(new Filter(capacity)) : null;
  }

  private synchronized @Nullable Rebuild open(Filter next) {
    if (filters.next != null) {
      return null;
    }
    filters = new Filters(filters.state, filters.serving, next);
    return next;
  }

  @Override
  public Status status() {
    pending.sweepIfDue();
    recentDeletes.sweepIfDue();
    Filters now = filters;
    return now.serving == null ? Status.unarmed(now.state) : now.serving.status();
  }

  private final class Filter implements Rebuild {
    private final long id = ids.incrementAndGet();
    private final long staleBefore = staleEver.sum();
    private final long capacity;
    private final CountingBloomFilter<Long> counters;
    private final long begunAt = nanoClock.getAsLong();

    // Set before the filter serves.
    private Duration buildTime = Duration.ZERO;
    private long lastBypass;

    Filter(long capacity) {
      this.capacity = capacity;
      this.counters = CountingBloomFilter.create(Funnels.longFunnel(), capacity, fpp);
    }

    Status status() {
      long keys = counters.approximateElementCount();
      long stale = staleEver.sum() - staleBefore;
      return new Status(
          State.ARMED, id, capacity, keys, counters.isOverCapacity(), stale, age(), buildTime);
    }

    private Duration age() {
      return Duration.ofNanos(nanoClock.getAsLong() - begunAt);
    }

    @Override
    public void forEachPending(PendingInserts.Visitor visitor) {
      pending.forEach(visitor);
    }

    @Override
    public void add(long[] hashes, int length) {
      counters.putHashes(hashes, 0, length);
    }

    @Override
    public boolean commit() {
      synchronized (LocalMirror.this) {
        if (filters.next != this) {
          return false;
        }
        buildTime = age();
        lastBypass = bypasses;
        filters = new Filters(State.ARMED, this, null);
        return true;
      }
    }

    @Override
    public void close() {
      synchronized (LocalMirror.this) {
        if (filters.next == this) {
          filters = new Filters(filters.state, filters.serving, null);
        }
      }
    }
  }
}
