package io.bloomkit.redis.internal.store;

import io.bloomkit.Funnel;
import io.bloomkit.counting.internal.Rebuilder.HashScan;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.layout.Fill;
import io.bloomkit.redis.FilterLostException;
import io.bloomkit.redis.RedisFilters;
import io.bloomkit.redis.SharedFilterException;
import io.bloomkit.redis.internal.wire.Timers;
import io.bloomkit.redis.internal.wire.Timing;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A filter by its name. It remembers the serving generation, and looks in the catalog only when a
 * shard's marker shows that generation to be gone or going. Thread-safe.
 */
public final class OpenFilter {
  public interface Reader<R> {
    R read(InputStream in) throws IOException;
  }

  private static final Duration POLL = Duration.ofMillis(5);
  private static final Duration JOURNAL_RECHECK = Duration.ofSeconds(1);

  private final Catalog catalog;
  private final Timing timing;
  private final boolean tolerant;
  private final Funnel<?> funnel;
  private final Shards opened;
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile Shards shards;

  /** Covers every generation seen so far, since a call may have been answered by any of them. */
  private volatile boolean holdsOldKeys;

  /** The {@code nanoTime} until which puts assume that a build is under way. */
  private volatile long journaledUntil = System.nanoTime();

  /** With {@code tolerant}, shards answer even if they may have lost writes, or were evicted. */
  public OpenFilter(Catalog catalog, Generation serving, Funnel<?> funnel, boolean tolerant) {
    this.funnel = funnel;
    this.catalog = catalog;
    this.timing = catalog.client().timing();
    this.tolerant = tolerant;
    this.opened = shardsOf(serving);
    this.shards = opened;
  }

  private Shards shardsOf(Generation generation) {
    String objection = generation.header().objectionTo(funnel);
    if (objection != null) {
      throw new IllegalArgumentException(catalog.name() + " " + objection);
    }
    if (generation.header().holdsOldKeys()) {
      holdsOldKeys = true;
    }
    return tolerant ? catalog.live(generation).withAnyStamp() : catalog.live(generation);
  }

  public boolean holdsOldKeys() {
    return holdsOldKeys;
  }

  /** Returns the batch, with all its keys done. */
  public KeyBatch apply(KeyBatch batch) {
    long start = System.nanoTime();
    Shards tried = shards;
    boolean journaled = start - journaledUntil < 0;
    while (true) {
      switch (batch.sendTo(tried, journaled)) {
        case MISSING -> tried = successorOf(tried);
        case NEEDS_JOURNAL -> {
          // Reading the catalog clears away a build whose client has died.
          tried = serving(tried);
          journaled = true;
          journaledUntil = System.nanoTime() + JOURNAL_RECHECK.toNanos();
        }
        case SEALED -> {
          tried = awaitUnsealed(tried, start);
          journaled = true;
        }
        default -> {
          return batch;
        }
      }
    }
  }

  /**
   * Removes keys from the generation that was opened, and returns how many may have been there. Any
   * later one may lack a key that was put, and lowering its counters there would lose other keys.
   */
  public int remove(long[] hashes, int count) {
    KeyBatch batch = new KeyBatch(KeyBatch.Operation.REMOVE, hashes, count);
    while (shards == opened) {
      if (batch.sendTo(opened)) {
        return batch.tally();
      }
      Shards unused = successorOf(opened);
    }
    if (!warned.getAndSet(true)) {
      System.getLogger(RedisFilters.class.getName())
          .log(
              System.Logger.Level.WARNING,
              catalog.name()
                  + " was replaced, so removes leave their keys in it. To remove keys of"
                  + " the new contents, open it again.");
    }
    return count;
  }

  /** Sending the keys over and over would slow down the build that they are waiting for. */
  private Shards awaitUnsealed(Shards sealed, long since) {
    Shards serving;
    do {
      if (System.nanoTime() - since > timing.lease().plus(timing.timeout()).toNanos()) {
        throw new SharedFilterException(
            catalog.name()
                + " takes no puts while a rebuild ends, and this one has not ended."
                + " If it never does, rebuild or replace the filter again.",
            null);
      }
      Timers.sleep(POLL);
      serving = serving(sealed);
    } while (serving == sealed && sealed.isSealed());
    return serving;
  }

  public Fill fill() {
    return measure().fill;
  }

  public boolean isOverCapacity() {
    Measure measure = measure();
    return measure.fill.exceeds(measure.header.expectedKeys(), measure.header.fpp());
  }

  private record Measure(Header header, Fill fill) {}

  private Measure measure() {
    for (Shards tried = shards; ; tried = successorOf(tried)) {
      Fill fill = tried.fill();
      if (fill != null) {
        return new Measure(tried.generation().header(), fill);
      }
    }
  }

  /** The header now: a replacement may have another size. */
  public Header header() {
    Shards tried = shards;
    while (!tried.has(0)) {
      tried = successorOf(tried);
    }
    return tried.generation().header();
  }

  /** Fills a generation of this capacity from a scan. It works even if the filter is lost. */
  public <E extends Exception> void rebuild(long expectedKeys, HashScan<E> scan) throws E {
    Generation serving = catalog.read().serving();
    Header old = (serving != null ? serving : shards.generation()).header();
    Header header = Generation.header(old.variant(), funnel, expectedKeys, old.fpp(), old.seed());
    try (Build build = Build.begin(catalog, header)) {
      // A key that was put just before the build began may still be on its way into the source.
      Timers.sleep(timing.grace());
      scan.forEachHash(build::add);
      build.commit();
    }
  }

  /** Reads the filter in the file format, and starts again if it is replaced meanwhile. */
  public <R> R download(Reader<R> reader) {
    for (Shards tried = shards; ; tried = successorOf(tried)) {
      try (Download download = new Download(tried)) {
        return reader.read(download);
      } catch (Download.ShardMissing e) {
        // On to its successor.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public void writeTo(OutputStream out) throws IOException {
    for (Shards tried = shards; ; ) {
      boolean begun = false;
      try (Download download = new Download(tried)) {
        begun = true;
        download.transferTo(out);
        return;
      } catch (Download.ShardMissing e) {
        tried = successorOf(tried);
        if (begun) {
          throw new IOException(
              catalog.name() + " was replaced while it was being written. Write it again.", e);
        }
      }
    }
  }

  /**
   * Follows a replacement. Whatever else makes a shard go is an error, unless that is tolerated.
   */
  private Shards successorOf(Shards missing) {
    Shards serving = serving(missing);
    if (serving == missing && tolerant) {
      catalog.refill(missing.generation());
    } else if (serving == missing) {
      throw missing.withAnyStamp().isWhole()
          ? Losses.mayLackWrites(catalog.name())
          : Losses.partly(catalog.name());
    }
    return serving;
  }

  /** Returns the shards that the catalog names, which are {@code known} unless it was replaced. */
  private Shards serving(Shards known) {
    Generation serving;
    try {
      serving = catalog.read().serving();
    } catch (IllegalArgumentException otherType) {
      FilterLostException lost = Losses.createdAnew(catalog.name());
      lost.addSuppressed(otherType);
      throw lost;
    }
    long expiry = serving == null && tolerant ? known.expiry() : -1;
    if (expiry >= 0) {
      // The entry was evicted, and not the whole filter.
      serving = catalog.restore(known.generation(), expiry);
    }
    if (serving == null) {
      throw Losses.missing(catalog.name());
    } else if (serving.id() == known.generation().id()) {
      return known;
    } else if (!serving.filled() && !tolerant) {
      throw Losses.createdAnew(catalog.name());
    }
    Shards successor = shardsOf(serving);
    shards = successor;
    return successor;
  }

  @Override
  public String toString() {
    return catalog.name() + ", last seen as a " + shards.generation().header().summary();
  }
}
