package io.bloomkit.redis;

import io.bloomkit.internal.Fill;
import io.bloomkit.internal.Header;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/**
 * A filter by its name. It remembers the serving generation, and looks in the catalog only when a
 * shard's marker shows that generation to be gone. Thread-safe.
 */
final class Handle {
  interface Reader<R> {
    R read(InputStream in) throws IOException;
  }

  private final Catalog catalog;
  private volatile Shards shards;

  Handle(Catalog catalog, Generation serving) {
    this.catalog = catalog;
    this.shards = catalog.live(serving);
  }

  /** Returns the batch's tally. */
  int run(KeyBatch batch) {
    Shards tried = shards;
    while (!batch.runOn(tried)) {
      tried = successorOf(tried);
    }
    return batch.tally();
  }

  Fill fill() {
    return measure().fill;
  }

  boolean isOverCapacity() {
    Measure measure = measure();
    return measure.fill.exceeds(measure.header.expectedKeys());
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
  Header header() {
    Shards tried = shards;
    while (!tried.has(0)) {
      tried = successorOf(tried);
    }
    return tried.generation().header();
  }

  /** Reads the filter in the file format, and starts again if it is replaced meanwhile. */
  <R> R download(Reader<R> reader) {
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

  void writeTo(OutputStream out) throws IOException {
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
      throw FilterLostException.missing(catalog.name());
    } else if (serving.generation().id() == missing.generation().id()) {
      throw serving.allExist()
          ? FilterLostException.restarted(catalog.name())
          : FilterLostException.partly(catalog.name());
    } else if (!serving.generation().filled()) {
      throw createdAnew();
    }
    shards = serving;
    return serving;
  }

  private FilterLostException createdAnew() {
    return new FilterLostException(
        catalog.name(),
        "was dropped or lost after it was opened, and the one now under its name lacks the earlier"
            + " keys. Open it again, or fill it from its source with RedisFilters.replace.");
  }

  @Override
  public String toString() {
    return catalog.name() + ", last seen as a " + shards.generation().header().summary();
  }
}
