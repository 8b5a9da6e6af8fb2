package io.bloomkit.bench.speed.subjects;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomQuery;
import io.bloomkit.FilterFiles;
import io.bloomkit.counting.CountingBloomFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Any bloomkit filter, called through the shared interface. */
class Ours extends Subject implements Subject.Removing, Subject.Counted {
  private final BloomFilter<Object> filter;
  private final BloomQuery<Object> query;

  Ours(BloomFilter<Object> filter) {
    this(filter, filter);
  }

  private Ours(BloomFilter<Object> filter, BloomQuery<Object> query) {
    this.filter = filter;
    this.query = query;
  }

  /** Returns a subject that, once filled, answers from a mapped file. */
  static Subject mapped(BloomFilter<Object> filter) {
    return new Ours(filter) {
      @Override
      public Subject filled(KeyType type, int count) {
        super.filled(type, count);
        try {
          Path file = Files.createTempFile("speed", ".bloom");
          file.toFile().deleteOnExit();
          filter.saveTo(file);
          return new Ours(filter, FilterFiles.map(file, type.funnel()));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }

  @Override
  void put(long key) {
    filter.putLong(key);
  }

  @Override
  void put(Object key) {
    filter.put(key);
  }

  @Override
  boolean has(long key) {
    return query.mightContainLong(key);
  }

  @Override
  boolean has(Object key) {
    return query.mightContain(key);
  }

  @Override
  public void remove(long key) {
    ((CountingBloomFilter<Object>) filter).removeLong(key);
  }

  @Override
  public void removeBatch(Keys keys, int from, int count) {
    ((CountingBloomFilter<Object>) filter).removeLongs(keys.longs, from, count);
  }

  @Override
  public void putBatch(Keys keys, int from, int count) {
    if (keys.type == KeyType.LONG) {
      filter.putLongs(keys.longs, from, count);
    } else {
      filter.putEach(keys.list(from, count));
    }
  }

  @Override
  public int hasBatch(Keys keys, int from, int count, boolean[] results) {
    return keys.type == KeyType.LONG
        ? query.mightContainLongs(keys.longs, from, count, results)
        : query.mightContainEach(keys.list(from, count), results);
  }

  @Override
  public long count() {
    return query.approximateElementCount();
  }

  @Override
  public long bytes() {
    return query.sizeInBytes();
  }
}
