package io.bloomkit.redis;

import static io.bloomkit.redis.internal.store.KeyBatch.Operation.LOOK_UP;
import static io.bloomkit.redis.internal.store.KeyBatch.Operation.PUT;
import static io.bloomkit.redis.internal.store.KeyBatch.Operation.REMOVE;

import io.bloomkit.Funnel;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.internal.AbstractFilter;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.redis.internal.store.Handle;
import io.bloomkit.redis.internal.store.KeyBatch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;

/** Binds a funnel to a filter in Redis. */
abstract class SharedFilter<T> extends AbstractFilter<T> {
  final Handle handle;

  private SharedFilter(Funnel<? super T> funnel, Handle handle) {
    super(funnel);
    this.handle = handle;
  }

  @Override
  public boolean mightContainHash(long hash) {
    return handle.run(KeyBatch.of(LOOK_UP, hash)) == 1;
  }

  @Override
  public boolean putHash(long hash) {
    return handle.run(KeyBatch.of(PUT, hash)) == 1;
  }

  /** The usual batches suit a processor's cache, and are too short to hide a round trip. */
  @Override
  protected Batch borrowBatch(int keys) {
    return new Batch(Math.max(1, Math.min(keys, KeyBatch.CAPACITY)));
  }

  @Override
  protected int findAll(Batch batch, int count) {
    KeyBatch keys = new KeyBatch(LOOK_UP, batch.hashes, count);
    handle.run(keys);
    return keys.listFound(batch.found);
  }

  @Override
  protected int putBatch(Batch batch, int count) {
    return handle.run(new KeyBatch(PUT, batch.hashes, count));
  }

  @Override
  protected int putAndFindNew(Batch batch, int count) {
    int fresh = 0;
    for (int i = 0; i < count; i++) {
      batch.found[fresh] = i;
      fresh += putHash(batch.hashes[i]) ? 1 : 0;
    }
    return fresh;
  }

  @Override
  public double expectedFpp() {
    return handle.fill().rate();
  }

  @Override
  public long approximateElementCount() {
    return handle.fill().keys();
  }

  @Override
  public boolean isOverCapacity() {
    return handle.isOverCapacity();
  }

  @Override
  public long sizeInBytes() {
    return handle.header().bodyBytes();
  }

  @Override
  public long serializedSize() {
    return handle.header().fileBytes();
  }

  @Override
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
      return removeHash(hashOfLong(key));
    }

    @Override
    public boolean removeHash(long hash) {
      return handle.run(KeyBatch.of(REMOVE, hash)) == 1;
    }

    @Override
    public int removeLongs(long[] keys, int offset, int length) {
      return applyToLongs(this::removeBatch, keys, offset, length, null);
    }

    @Override
    public long removeEach(Iterable<? extends T> keys) {
      return applyToEach(this::removeBatch, keys, null);
    }

    private int removeBatch(Batch batch, int count) {
      return handle.run(new KeyBatch(REMOVE, batch.hashes, count));
    }

    @Override
    public CountingBloomFilter<T> download() {
      return handle.download(in -> CountingBloomFilter.readFrom(in, funnel));
    }
  }
}
