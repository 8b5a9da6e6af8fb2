package io.bloomkit.redis.internal.store;

import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.layout.Fill;
import io.bloomkit.redis.FilterLostException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/**
 * A filter by its name. It remembers the serving generation, and looks in the catalog only when a
 * shard's marker shows that generation to be gone. Thread-safe.
 */
public final class Handle {
  public interface Reader<R> {
    R read(InputStream in) throws IOException;
  }

  private final Catalog catalog;
  private volatile Shards shards;

  public Handle(Catalog catalog, Generation serving) {
    this.catalog = catalog;
    this.shards = catalog.live(serving);
  }

  /** Returns the batch's tally. */
  public int run(KeyBatch batch) {
    Shards tried = shards;
    while (!batch.runOn(tried)) {
      tried = successorOf(tried);
    }
    return batch.tally();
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

  /** Follows a replacement. Whatever else makes a shard go is an error. */
  private Shards successorOf(Shards missing) {
    Shards serving;
    try {
      serving = catalog.serving();
    } catch (IllegalArgumentException otherType) {
      FilterLostException lost = createdAnew();
      lost.addSuppressed(otherType);
      throw lost;
    }
    if (serving == null) {
      throw Losses.missing(catalog.name());
    } else if (serving.generation().id() == missing.generation().id()) {
      throw serving.allExist() ? Losses.restarted(catalog.name()) : Losses.partly(catalog.name());
    } else if (!serving.generation().filled()) {
      throw createdAnew();
    }
    shards = serving;
    return serving;
  }

  private FilterLostException createdAnew() {
    return Losses.of(
        catalog.name(),
        "was dropped or lost after it was opened, and the one now under its name lacks the earlier"
            + " keys. Open it again, or fill it from its source with RedisFilters.replace.");
  }

  @Override
  public String toString() {
    return catalog.name() + ", last seen as a " + shards.generation().header().summary();
  }
}
