package io.bloomkit.redis;

import static io.bloomkit.redis.KeyBatch.Operation.LOOK_UP;
import static io.bloomkit.redis.KeyBatch.Operation.PUT;
import static io.bloomkit.redis.KeyBatch.Operation.REMOVE;

import io.bloomkit.Funnel;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.internal.AbstractFilter;
import io.bloomkit.internal.Batch;
import io.bloomkit.internal.Checks;
import io.bloomkit.internal.Hashes;
import io.bloomkit.redis.KeyBatch.Operation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;

/**
 * Binds a funnel to a filter in Redis. It has batch methods of its own, because the inherited ones
 * work in chunks that suit a cache and are too short to hide a round trip.
 */
abstract class SharedFilter<T> extends AbstractFilter<T> {
  final Funnel<? super T> funnel;
  final Handle handle;

  private SharedFilter(Funnel<? super T> funnel, Handle handle) {
    super(funnel.id());
    this.funnel = funnel;
    this.handle = handle;
  }

  @Override
  protected long hash(T key) {
    return funnel.hash(key);
  }

  @Override
  public boolean mightContainHash(long hash) {
    return handle.run(KeyBatch.of(LOOK_UP, hash)) == 1;
  }

  @Override
  public boolean putHash(long hash) {
    return handle.run(KeyBatch.of(PUT, hash)) == 1;
  }

  @Override
  protected int findAll(Batch batch, int count) {
    boolean[] answers = new boolean[count];
    mightContainHashes(batch.hashes, 0, count, answers);
    int found = 0;
    for (int i = 0; i < count; i++) {
      if (answers[i]) {
        batch.found[found++] = i;
      }
    }
    return found;
  }

  @Override
  protected void putBatch(Batch batch, int count) {
    putHashes(batch.hashes, 0, count);
  }

  @Override
  public int mightContainLongs(long[] keys, int offset, int length, boolean[] results) {
    return lookUp(hashesOf(keys, offset, length), length, results);
  }

  @Override
  public int mightContainHashes(long[] hashes, int offset, int length, boolean[] results) {
    return lookUp(slice(hashes, offset, length), length, results);
  }

  @Override
  public int mightContainEach(List<? extends T> keys, boolean[] results) {
    Iterator<? extends T> iterator = keys.iterator();
    return lookUp(unused -> hashOf(iterator.next()), keys.size(), results);
  }

  @Override
  public void putLongs(long[] keys, int offset, int length) {
    change(PUT, hashesOf(keys, offset, length), length);
  }

  @Override
  public void putHashes(long[] hashes, int offset, int length) {
    change(PUT, slice(hashes, offset, length), length);
  }

  @Override
  public void putEach(Iterable<? extends T> keys) {
    changeEach(PUT, keys);
  }

  final IntToLongFunction hashesOf(long[] keys, int offset, int length) {
    checkLongKeys();
    IntToLongFunction slice = slice(keys, offset, length);
    return i -> Hashes.ofLong(slice.applyAsLong(i));
  }

  private static IntToLongFunction slice(long[] values, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, values.length);
    return i -> values[offset + i];
  }

  private static KeyBatch chunk(Operation operation, IntToLongFunction hashes, int from, int end) {
    long[] chunk = new long[Math.min(KeyBatch.CAPACITY, end - from)];
    Arrays.setAll(chunk, i -> hashes.applyAsLong(from + i));
    return new KeyBatch(operation, chunk, chunk.length);
  }

  private int lookUp(IntToLongFunction hashes, int length, boolean[] results) {
    Checks.results(results, length);
    int hits = 0;
    for (long done = 0; done < length; done += KeyBatch.CAPACITY) {
      KeyBatch batch = chunk(LOOK_UP, hashes, (int) done, length);
      hits += handle.run(batch);
      batch.copyAnswers(results, (int) done);
    }
    return hits;
  }

  final int change(Operation operation, IntToLongFunction hashes, int length) {
    int tally = 0;
    for (long done = 0; done < length; done += KeyBatch.CAPACITY) {
      tally += handle.run(chunk(operation, hashes, (int) done, length));
    }
    return tally;
  }

  final long changeEach(Operation operation, Iterable<? extends T> keys) {
    HashBuffer buffer = new HashBuffer(operation, handle::run);
    try (buffer) {
      for (T key : keys) {
        buffer.add(hashOf(key));
      }
    }
    return buffer.tally();
  }

  public double expectedFpp() {
    return handle.fill().rate();
  }

  public long approximateElementCount() {
    return handle.fill().keys();
  }

  public boolean isOverCapacity() {
    return handle.isOverCapacity();
  }

  public long sizeInBytes() {
    return handle.header().bodyBytes();
  }

  public long serializedSize() {
    return handle.header().fileBytes();
  }

  public void writeTo(OutputStream out) throws IOException {
    handle.writeTo(Objects.requireNonNull(out, "out"));
  }

  @Override
  public String toString() {
    return handle.toString();
  }

  static final class Standard<T> extends SharedFilter<T> implements SharedBloomFilter<T> {
    Standard(Funnel<? super T> funnel, Handle handle) {
      super(funnel, handle);
    }

    @Override
    public StandardBloomFilter<T> download() {
      return handle.download(in -> StandardBloomFilter.readFrom(in, funnel));
    }
  }

  static final class Counting<T> extends SharedFilter<T> implements SharedCountingFilter<T> {
    Counting(Funnel<? super T> funnel, Handle handle) {
      super(funnel, handle);
    }

    @Override
    public boolean remove(T key) {
      return removeHash(hashOf(key));
    }

    @Override
    public boolean removeLong(long key) {
      checkLongKeys();
      return removeHash(Hashes.ofLong(key));
    }

    @Override
    public boolean removeHash(long hash) {
      return handle.run(KeyBatch.of(REMOVE, hash)) == 1;
    }

    @Override
    public int removeLongs(long[] keys, int offset, int length) {
      return change(REMOVE, hashesOf(keys, offset, length), length);
    }

    @Override
    public long removeEach(Iterable<? extends T> keys) {
      return changeEach(REMOVE, keys);
    }

    @Override
    public CountingBloomFilter<T> download() {
      return handle.download(in -> CountingBloomFilter.readFrom(in, funnel));
    }
  }
}
