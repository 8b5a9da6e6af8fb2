package io.bloomkit.counting;

import io.bloomkit.Funnels;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/*
 * The rule: every existing row is counted in the serving filter at least once, and is uncounted at
 * most once. Counting a row twice only leaves a false positive.
 *
 * An insert registers itself and then reads the filters; a rebuild publishes its filter and then
 * reads the register. One of the two sees the other, so each row reaches the new filter through its
 * insert, through the register or, if it committed earlier, through the scan.
 */

/** A mirror on this JVM's heap. Lookups, inserts and deletes never wait for a rebuild. */
final class LocalMirror implements KeyMirror {
  /** An insert that timed out may still commit. Rebuilds count it for this long. */
  static final Duration DOUBT = Duration.ofMinutes(10);

  private record Filters(
      long expectedKeys,
      @Nullable CountingBloomFilter<Long> serving,
      @Nullable CountingBloomFilter<Long> next) {}

  private record Doubt(Insert insert, long since) {}

  private final double fpp;
  private final LongSupplier nanoClock;
  private final Set<Insert> unsettled = ConcurrentHashMap.newKeySet();
  private final Queue<Doubt> doubts = new ArrayDeque<>();
  private volatile Filters filters;

  LocalMirror(long expectedKeys, double fpp, LongSupplier nanoClock) {
    // Refuses bad figures now, not at the first rebuild.
    CountingBloomFilter.sizeInBytes(expectedKeys, fpp);
    this.fpp = fpp;
    this.nanoClock = nanoClock;
    this.filters = new Filters(expectedKeys, null, null);
  }

  @Override
  public Answer lookUp(long hash) {
    CountingBloomFilter<Long> serving = filters.serving;
    if (serving == null) {
      return Answer.NOT_READY;
    }
    return serving.mightContainHash(hash) ? Answer.MAYBE : Answer.ABSENT;
  }

  @Override
  public Write beginInsert(long hash) {
    Insert insert = new Insert(hash);
    unsettled.add(insert);
    Filters now = filters;
    if (now.serving != null) {
      now.serving.putHash(hash);
    }
    if (now.next != null) {
      now.next.putHash(hash);
    }
    return insert;
  }

  @Override
  public Write beginDelete(long hash) {
    CountingBloomFilter<Long> serving = filters.serving;
    return deleted -> {
      // A retired filter may have missed this row, and a slow lookup may still be reading it.
      if (deleted && serving != null && serving == filters.serving) {
        serving.removeHash(hash);
      }
    };
  }

  @Override
  public synchronized Rebuild beginRebuild(long expectedKeys) {
    if (filters.next != null) {
      throw new IllegalStateException("Another rebuild of this guard is running.");
    }
    CountingBloomFilter<Long> next =
        CountingBloomFilter.create(Funnels.longFunnel(), expectedKeys, fpp);
    Rebuild rebuild = new LocalRebuild(expectedKeys, next);
    forgetOldDoubts();
    filters = new Filters(filters.expectedKeys, filters.serving, next);
    for (Insert insert : unsettled) {
      next.putHash(insert.hash);
    }
    return rebuild;
  }

  @Override
  public long expectedKeys() {
    return filters.expectedKeys;
  }

  @Override
  public boolean needsRebuild() {
    // A timer calls this, so the memory of an outage is freed even if nothing fails again.
    forgetOldDoubts();
    CountingBloomFilter<Long> serving = filters.serving;
    return serving == null || serving.isOverCapacity();
  }

  private void forgetOldDoubts() {
    long now = nanoClock.getAsLong();
    synchronized (doubts) {
      while (!doubts.isEmpty() && now - doubts.element().since > DOUBT.toNanos()) {
        unsettled.remove(doubts.remove().insert);
      }
    }
  }

  private final class Insert implements Write {
    private final long hash;

    Insert(long hash) {
      this.hash = hash;
    }

    @Override
    public void finish(boolean confirmed) {
      if (confirmed) {
        unsettled.remove(this);
      } else {
        synchronized (doubts) {
          doubts.add(new Doubt(this, nanoClock.getAsLong()));
        }
        forgetOldDoubts();
      }
    }
  }

  private final class LocalRebuild implements Rebuild {
    private final long expectedKeys;
    private final CountingBloomFilter<Long> next;

    LocalRebuild(long expectedKeys, CountingBloomFilter<Long> next) {
      this.expectedKeys = expectedKeys;
      this.next = next;
    }

    @Override
    public void add(long hash) {
      next.putHash(hash);
    }

    @Override
    public void commit() {
      synchronized (LocalMirror.this) {
        if (filters.next != next) {
          throw new IllegalStateException("This rebuild has ended.");
        }
        filters = new Filters(expectedKeys, next, null);
      }
    }

    @Override
    public void close() {
      synchronized (LocalMirror.this) {
        if (filters.next == next) {
          filters = new Filters(filters.expectedKeys, filters.serving, null);
        }
      }
    }
  }
}
