package io.bloomkit.redis.internal.guard;

import static io.bloomkit.redis.internal.store.KeyBatch.Operation.LOOK_UP;
import static io.bloomkit.redis.internal.store.KeyBatch.Operation.PUT;
import static io.bloomkit.redis.internal.store.KeyBatch.Operation.REMOVE;

import io.bloomkit.counting.KeyMirror;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.layout.Fill;
import io.bloomkit.redis.SharedFilterException;
import io.bloomkit.redis.internal.store.Builds;
import io.bloomkit.redis.internal.store.Catalog;
import io.bloomkit.redis.internal.store.Entry;
import io.bloomkit.redis.internal.store.HashBuffer;
import io.bloomkit.redis.internal.store.KeyBatch;
import io.bloomkit.redis.internal.store.Losses;
import io.bloomkit.redis.internal.store.Shards;
import io.bloomkit.redis.internal.wire.Timers;
import java.time.Duration;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A cache guard's mirror in Redis. Every existing row is counted in the serving generation at least
 * once, and is uncounted at most once. Where a shard is missing, lookups go to the store.
 */
public final class SharedMirror implements KeyMirror {
  private final Catalog catalog;
  private final Builds builds;
  private final InsertRegister inserts;
  private final Duration grace;
  private final long configuredKeys;
  private final LongFunction<Header> headers;
  private volatile @Nullable Shards lastServing;

  public SharedMirror(
      Catalog catalog,
      Builds builds,
      InsertRegister inserts,
      Duration grace,
      long configuredKeys,
      LongFunction<Header> headers) {
    // Refuses bad figures, and a name that stands for something else, now.
    Header unused = headers.apply(configuredKeys);
    this.lastServing = catalog.serving();
    this.catalog = catalog;
    this.builds = builds;
    this.inserts = inserts;
    this.grace = grace;
    this.configuredKeys = configuredKeys;
    this.headers = headers;
  }

  @Override
  public Answer lookUp(long hash) {
    KeyBatch key = KeyBatch.of(LOOK_UP, hash);
    Shards shards = lastServing;
    if (shards == null || !key.runOn(shards)) {
      shards = serving();
      if (shards == null || !key.runOn(shards)) {
        return Answer.NOT_READY;
      }
    }
    return key.tally() == 1 ? Answer.MAYBE : Answer.ABSENT;
  }

  private @Nullable Shards serving() {
    Shards serving = catalog.serving();
    lastServing = serving;
    return serving;
  }

  @Override
  public Write beginInsert(long hash) {
    return inserts.begin(hash);
  }

  @Override
  public Write beginDelete(long hash) {
    Shards serving;
    try {
      serving = serving();
    } catch (SharedFilterException e) {
      // A delete is safe without Redis: the key stays counted.
      return deleted -> {};
    }
    return deleted -> {
      try {
        // The marker keeps a late remove out of any other generation.
        if (deleted && serving != null) {
          KeyBatch.of(REMOVE, hash).runOn(serving);
        }
      } catch (RuntimeException e) {
        // The row is gone and the caller must hear that. At worst a false positive is left.
      }
    };
  }

  @Override
  public Rebuild beginRebuild(long expectedKeys) {
    SharedRebuild rebuild = new SharedRebuild(builds.begin(catalog, headers.apply(expectedKeys)));
    try {
      rebuild.start();
      return rebuild;
    } catch (RuntimeException | Error e) {
      try (rebuild) {
        throw e;
      }
    }
  }

  @Override
  public long expectedKeys() {
    Shards serving = serving();
    return serving == null ? configuredKeys : serving.generation().header().expectedKeys();
  }

  @Override
  public boolean needsRebuild() {
    Shards shards = serving();
    while (shards != null) {
      Fill fill = shards.fill();
      if (fill != null) {
        return fill.exceeds(shards.generation().header().expectedKeys());
      }
      Shards later = serving();
      shards = later == null || later.generation().equals(shards.generation()) ? null : later;
    }
    return true;
  }

  private final class SharedRebuild implements Rebuild {
    private final Builds.Build build;
    private final HashBuffer buffer = new HashBuffer(PUT, this::send);
    private long commitNotBefore;
    private boolean incomplete;
    private boolean ended;

    SharedRebuild(Builds.Build build) {
      this.build = build;
    }

    synchronized void start() {
      build.shards().allocateForThisRun();
      Entry entry = build.accept();
      // A young entry may stand in for a lost one, whose inserts have yet to register again.
      long ageMillis = Math.max(0, entry.now() - entry.epoch() / 1000);
      commitNotBefore = System.nanoTime() + grace.minusMillis(ageMillis).toNanos();
      inserts.forEach(entry.now(), this::add);
    }

    private int send(KeyBatch batch) {
      incomplete = true;
      if (!batch.runOn(build.shards())) {
        throw Losses.whileBuilding(catalog.name());
      }
      incomplete = false;
      return batch.tally();
    }

    @Override
    public synchronized void add(long hash) {
      checkComplete();
      if (!ended) {
        buffer.add(hash);
      }
    }

    /** A scan may swallow the error of an add, or meet it on another thread. */
    private void checkComplete() {
      if (incomplete) {
        throw new SharedFilterException(
            catalog.name() + " was not rebuilt, because some keys did not reach Redis. Try again.",
            null);
      }
    }

    @Override
    public synchronized void commit() {
      if (ended) {
        throw new IllegalStateException("This rebuild has ended.");
      }
      ended = true;
      checkComplete();
      buffer.flush();
      Timers.sleep(Duration.ofNanos(Math.max(0, commitNotBefore - System.nanoTime())));
      build.commit();
    }

    @Override
    public synchronized void close() {
      ended = true;
      build.close();
    }
  }
}
