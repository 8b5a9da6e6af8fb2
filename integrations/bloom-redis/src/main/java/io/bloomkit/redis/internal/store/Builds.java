package io.bloomkit.redis.internal.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.bloomkit.internal.format.Header;
import io.bloomkit.redis.SharedFilterException;
import io.bloomkit.redis.internal.wire.Call;
import io.bloomkit.redis.internal.wire.Timers;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/*
 * A lease lets one client at a time build a filter's next generation. It only decides when others
 * may clear a build away: a commit checks that the entry still names its generation, so safety does
 * not rest on any clock.
 */

/** Starts new generations. Thread-safe. */
public final class Builds {
  private static final Duration POLL = Duration.ofMillis(10);

  private final ScheduledExecutorService chores;
  private final long leaseMillis;

  public Builds(ScheduledExecutorService chores, Timing timing) {
    this.chores = chores;
    this.leaseMillis = timing.lease().toMillis();
  }

  /** Returns the serving generation, which is an empty one of this header if there was none. */
  public Generation createIfAbsent(Catalog catalog, Header header) {
    while (true) {
      Generation generation = Generation.fresh(false, header);
      Entry entry = claim(catalog, "begin-first", generation);
      Generation serving = entry.serving();
      if (entry.done()) {
        try (Build build = new Build(catalog, generation)) {
          if (!catalog.liveMarkers().isEmpty()) {
            throw Losses.partly(catalog.name());
          }
          build.shards().allocate();
          build.publish();
          return generation;
        }
      } else if (serving != null) {
        return serving;
      }
      Timers.sleep(POLL);
    }
  }

  /** Starts a generation for the caller to allocate, fill and commit. */
  public Build begin(Catalog catalog, Header header) {
    Generation generation = Generation.fresh(true, header);
    Entry entry = claim(catalog, "begin", generation);
    if (!entry.done()) {
      throw new IllegalStateException(
          "%s is already being built by another call. If its client has died, that ends within %s s."
              .formatted(catalog.name(), Math.max(1, leaseMillis / 1000)));
    }
    return new Build(catalog, generation);
  }

  private Entry claim(Catalog catalog, String operation, Generation generation) {
    while (true) {
      Entry entry =
          catalog.run(catalog.operation(operation).add(generation.encode()).add(leaseMillis));
      if (entry.isTidy()) {
        return entry;
      }
      catalog.tidy(entry);
    }
  }

  /** A generation under construction, which nobody reads before its commit. Not thread-safe. */
  public final class Build implements AutoCloseable {
    private final Catalog catalog;
    private final Shards shards;
    private final Future<?> renewals;
    private boolean ended;

    private Build(Catalog catalog, Generation generation) {
      this.catalog = catalog;
      this.shards = catalog.staged(generation);
      long period = leaseMillis / 6;
      this.renewals = chores.scheduleWithFixedDelay(this::renew, period, period, MILLISECONDS);
    }

    public Shards shards() {
      return shards;
    }

    private Call operation(String operation) {
      return catalog.operation(operation).add(shards.generation().encode());
    }

    private void renew() {
      try {
        catalog.run(operation("renew").add(leaseMillis));
      } catch (SharedFilterException e) {
        // The next renewal may get through. If none does, the commit fails.
      }
    }

    /** Has a guard's inserts count their keys in this generation from now on. */
    public Entry accept() {
      return require(catalog.run(operation("accept")));
    }

    public void commit() {
      // An entry that was lost, or went back in time, does not know of all live shards.
      Shards serving = catalog.serving();
      if (serving == null || !serving.isWhole()) {
        catalog.deleteStrays();
      }
      publish();
    }

    private void publish() {
      if (!shards.isWhole()) {
        throw Losses.whileBuilding(catalog.name());
      }
      Entry entry = require(catalog.run(operation("commit")));
      ended = true;
      catalog.tidy(entry);
    }

    private Entry require(Entry entry) {
      if (!entry.done()) {
        throw Losses.whileBuilding(catalog.name());
      }
      return entry;
    }

    @Override
    public void close() {
      renewals.cancel(false);
      if (!ended) {
        ended = true;
        // A commit whose reply was lost may have taken effect, so tidying must come first.
        catalog.tidy(catalog.run(operation("abort")));
        shards.delete();
      }
    }
  }
}
