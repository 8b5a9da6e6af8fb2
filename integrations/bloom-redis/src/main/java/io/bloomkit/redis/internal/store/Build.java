package io.bloomkit.redis.internal.store;

import static io.bloomkit.redis.internal.store.KeyBatch.Operation.PUT;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.bloomkit.internal.format.Header;
import io.bloomkit.redis.SharedFilterException;
import io.bloomkit.redis.internal.wire.Call;
import io.bloomkit.redis.internal.wire.Timers;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/*
 * A lease lets one client at a time build a filter's next generation. It only decides when others
 * may clear a build away: a commit checks that the entry still names its generation, so safety does
 * not rest on any clock.
 */

/** A generation under construction, which nobody reads before its commit. Thread-safe. */
public final class Build implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(10);

  private final Catalog catalog;
  private final Shards shards;
  private final Future<?> renewals;
  private final long[] unsent = new long[KeyBatch.CAPACITY];
  private int unsentCount;
  private @Nullable Journals journals;
  private boolean incomplete;
  private boolean ended;
  private boolean committed;

  private Build(Catalog catalog, Generation generation) {
    this.catalog = catalog;
    this.shards = catalog.building(generation);
    long period = leaseMillis(catalog) / 6;
    this.renewals =
        catalog.client().chores().scheduleWithFixedDelay(this::renew, period, period, MILLISECONDS);
  }

  /**
   * Returns the serving generation, which is an empty one of this header if there was none.
   *
   * @param overRemains whether to go on if there are shards of a filter whose entry is lost
   */
  public static Generation createIfAbsent(Catalog catalog, Header header, boolean overRemains) {
    while (true) {
      Generation generation = Generation.fresh(false, header);
      CatalogEntry entry = claim(catalog, "begin-first", generation);
      Generation serving = entry.serving();
      if (entry.done()) {
        try (Build build = new Build(catalog, generation)) {
          if (!catalog.hasRemains()) {
            build.shards.allocate();
            build.commit();
            return generation;
          } else if (!overRemains) {
            throw Losses.partly(catalog.name());
          }
        }
        // The remains are unreadable without their header. This is a filter that has lost every
        // shard.
        catalog.restore(Generation.fresh(false, header), 0);
        catalog.deleteStrays();
      } else if (serving != null) {
        return serving;
      }
      Timers.sleep(POLL);
    }
  }

  /** Starts an empty generation for the caller to fill and commit. It gets all puts from now on. */
  public static Build begin(Catalog catalog, Header header) {
    Build build = beginUnlessBusy(catalog, header);
    if (build == null) {
      throw new IllegalStateException(
          "%s is already being built by another call. If its client has died, that ends within %s s."
              .formatted(catalog.name(), Math.max(1, leaseMillis(catalog) / 1000)));
    }
    return build;
  }

  /** As {@link #begin}, but returns null if another build is running. */
  public static @Nullable Build beginUnlessBusy(Catalog catalog, Header header) {
    Generation generation = Generation.fresh(true, header);
    CatalogEntry entry = claim(catalog, "begin", generation);
    if (!entry.done()) {
      return null;
    }
    Build build = new Build(catalog, generation);
    try {
      build.prepare(entry);
      return build;
    } catch (RuntimeException | Error e) {
      try (build) {
        throw e;
      }
    }
  }

  private static CatalogEntry claim(Catalog catalog, String operation, Generation generation) {
    while (true) {
      CatalogEntry entry =
          catalog.send(
              catalog.operation(operation).add(generation.encode()).add(leaseMillis(catalog)));
      if (entry.isTidy()) {
        return entry;
      }
      catalog.tidy(entry);
    }
  }

  private static long leaseMillis(Catalog catalog) {
    return catalog.client().timing().lease().toMillis();
  }

  private synchronized void prepare(CatalogEntry entry) {
    Generation serving = entry.serving();
    if (serving != null && !entry.isOfGuard()) {
      journals = new Journals(catalog.live(serving), shards.generation());
      journals.open();
    }
    // An entry that was lost, or went back in time, does not know of all live shards. Nor does one
    // that create made, since that looks only for the first few.
    if (serving == null || !serving.filled() || !catalog.live(serving).isWhole()) {
      catalog.deleteStrays();
    }
    shards.allocate();
    catalog.spreadExpiry(catalog.read());
  }

  Shards shards() {
    return shards;
  }

  private Call operation(String operation) {
    return catalog.operation(operation).add(shards.generation().encode());
  }

  private void renew() {
    try {
      catalog.send(operation("renew").add(leaseMillis(catalog)));
    } catch (SharedFilterException e) {
      // The next renewal may get through. If none does, the commit fails.
    }
  }

  /** Has a guard's inserts count their keys in this generation from now on. */
  public CatalogEntry accept() {
    return require(catalog.send(operation("accept")));
  }

  /** Puts a key, some time before the commit. */
  public synchronized void add(long hash) {
    checkOpen();
    unsent[unsentCount++] = hash;
    if (unsentCount == unsent.length) {
      flush();
    }
  }

  private void flush() {
    KeyBatch batch = new KeyBatch(PUT, unsent, unsentCount);
    unsentCount = 0;
    incomplete = true;
    if (!batch.sendTo(shards)) {
      throw Losses.whileBuilding(catalog.name());
    }
    incomplete = false;
  }

  private void checkOpen() {
    if (ended) {
      // The filter would say "no" to this key.
      catalog.live(shards.generation()).delete();
      throw new IllegalStateException(
          "The scan returned before it had passed on every key, so its filter was discarded."
              + " Rebuild with a scan that waits for its work.");
    } else if (incomplete) {
      // A scan may swallow the error of an add, or meet it on another thread.
      throw Losses.whileBuilding(catalog.name());
    }
  }

  public synchronized void commit() {
    checkOpen();
    if (journals != null) {
      journals.sealAndCopy(this::add);
    }
    ended = true;
    flush();
    if (!shards.isWhole()) {
      throw Losses.whileBuilding(catalog.name());
    }
    CatalogEntry entry = require(catalog.send(operation("commit")));
    committed = true;
    catalog.tidy(entry);
  }

  private CatalogEntry require(CatalogEntry entry) {
    if (!entry.done()) {
      throw Losses.whileBuilding(catalog.name());
    }
    return entry;
  }

  /** Discards the generation unless it was committed. */
  @Override
  public synchronized void close() {
    ended = true;
    renewals.cancel(false);
    if (!committed) {
      // A commit whose reply was lost may have taken effect, so tidying must come first.
      catalog.tidy(catalog.send(operation("abort")));
      shards.delete();
      if (journals != null) {
        journals.close();
      }
    }
  }
}
