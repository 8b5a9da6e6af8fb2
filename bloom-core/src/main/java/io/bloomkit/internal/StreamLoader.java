package io.bloomkit.internal;

import io.bloomkit.Funnel;
import io.bloomkit.Shape;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.internal.table.Batch;
import java.util.Objects;
import java.util.stream.Collector;
import java.util.stream.Collector.Characteristics;

/**
 * Fills a filter from a stream. The thread that starts the stream gathers its keys into batches,
 * and any others put theirs one by one, so they need no lock and no filter of their own.
 */
public final class StreamLoader<T> {
  private final Funnel<? super T> funnel;
  private final StandardBloomFilter<T> filter;
  private final Thread owner = Thread.currentThread();
  private final long[] hashes = new long[Batch.CAPACITY];
  private int count;

  private StreamLoader(Funnel<? super T> funnel, Shape shape) {
    this.funnel = funnel;
    this.filter = StandardBloomFilter.create(funnel, shape);
  }

  public static <T> Collector<T, ?, StandardBloomFilter<T>> collector(
      Funnel<? super T> funnel, Shape shape) {
    Objects.requireNonNull(funnel, "funnel");
    return Collector.of(
        () -> new StreamLoader<T>(funnel, shape),
        StreamLoader::add,
        StreamLoader::merge,
        StreamLoader::finish,
        Characteristics.CONCURRENT,
        Characteristics.UNORDERED);
  }

  private void add(T key) {
    long hash = funnel.hash(Objects.requireNonNull(key, "key"));
    if (!Thread.currentThread().equals(owner)) {
      filter.putHash(hash);
      return;
    }
    hashes[count++] = hash;
    if (count == hashes.length) {
      finish();
    }
  }

  private StreamLoader<T> merge(StreamLoader<T> other) {
    filter.putAll(other.finish());
    return this;
  }

  private StandardBloomFilter<T> finish() {
    filter.putHashes(hashes, 0, count);
    count = 0;
    return filter;
  }
}
