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
public final class LocalMirror implements KeyMirror {
  /** Replaced as a whole, so that an insert cannot miss a filter that is being swapped in. */
  private record Filters(State state, @Nullable Filter serving, @Nullable Filter next) {}

  private final double fpp;
  private final PendingInserts pending;
  private final AtomicLong ids = new AtomicLong(NO_FILTER);
  private final LongAdder staleEver = new LongAdder();
  private volatile Filters filters = new Filters(State.NO_FILTER, null, null);

  public LocalMirror(double fpp, LongSupplier nanoClock) {
    this.fpp = fpp;
    this.pending = new PendingInserts(nanoClock);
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
  public void beginInsert(long hash, Duration window) {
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
  public void endInserts(long[] hashes, Duration window) {
    for (long hash : hashes) {
      pending.end(hash, window);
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
  public void addStale(long keys) {
    staleEver.add(keys);
  }

  @Override
  public synchronized void suspend(State reason) {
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
    Filters now = filters;
    return now.serving == null ? Status.unarmed(now.state) : now.serving.status();
  }

  private final class Filter implements Rebuild {
    private final long id = ids.incrementAndGet();
    private final long staleBefore = staleEver.sum();
    private final long capacity;
    private final CountingBloomFilter<Long> counters;

    Filter(long capacity) {
      this.capacity = capacity;
      this.counters = CountingBloomFilter.create(Funnels.longFunnel(), capacity, fpp);
    }

    Status status() {
      long keys = counters.approximateElementCount();
      long stale = staleEver.sum() - staleBefore;
      return new Status(State.ARMED, id, capacity, keys, counters.isOverCapacity(), stale);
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
