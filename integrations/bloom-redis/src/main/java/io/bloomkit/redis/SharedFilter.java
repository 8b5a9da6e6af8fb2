package io.bloomkit.redis;

import static io.bloomkit.redis.internal.store.KeyBatch.Operation.LOOK_UP;
import static io.bloomkit.redis.internal.store.KeyBatch.Operation.PUT;

import io.bloomkit.Funnel;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.internal.AbstractFilter;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.internal.table.Batch.Operation;
import io.bloomkit.redis.internal.store.KeyBatch;
import io.bloomkit.redis.internal.store.OpenFilter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;

/** Binds a funnel to a filter in Redis. */
abstract class SharedFilter<T> extends AbstractFilter<T> {
  final OpenFilter stored;

  private SharedFilter(Funnel<? super T> funnel, OpenFilter stored) {
    super(funnel);
    this.stored = stored;
  }

  @Override
  protected boolean holds(long hash) {
    return stored.apply(KeyBatch.of(LOOK_UP, hash)).tally() == 1;
  }

  @Override
  protected boolean holdsOldKeys() {
    return stored.holdsOldKeys();
  }

  @Override
  public boolean putHash(long hash) {
    return stored.apply(KeyBatch.of(PUT, hash)).tally() == 1;
  }

  /** The usual batches suit a processor's cache, and are too short to hide a round trip. */
  @Override
  protected Batch borrowBatch(int keys) {
    return new Batch(Math.max(1, Math.min(keys, KeyBatch.CAPACITY)));
  }

  @Override
  protected int apply(Operation operation, Batch batch, int count) {
    return switch (operation) {
      case LOOK_UP ->
          stored.apply(new KeyBatch(LOOK_UP, batch.hashes, count)).listTrue(batch.found);
      case REMOVE -> stored.remove(batch.hashes, count);
      default -> stored.apply(new KeyBatch(PUT, batch.hashes, count)).listTrue(batch.found);
    };
  }

  @Override
  public double expectedFpp() {
    return stored.fill().rate();
  }

  @Override
  public long approximateElementCount() {
    return stored.fill().keys();
  }

  @Override
  public boolean isOverCapacity() {
    return stored.isOverCapacity();
  }

  @Override
  public long sizeInBytes() {
    return stored.header().bodyBytes();
  }

  @Override
  public long serializedSize() {
    return stored.header().fileBytes();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    stored.writeTo(Objects.requireNonNull(out, "out"));
  }

  @Override
  public String toString() {
    return stored.toString();
  }

  static final class Standard<T> extends SharedFilter<T> implements SharedBloomFilter<T> {
    Standard(Funnel<? super T> funnel, OpenFilter stored) {
      super(funnel, stored);
    }

    @Override
    public <E extends Exception> void rebuild(long expectedKeys, CacheGuard.Scan<T, E> scan)
        throws E {
      Objects.requireNonNull(scan, "scan");
      stored.<E>rebuild(expectedKeys, hashes -> scan.forEachKey(key -> hashes.accept(hashOf(key))));
    }

    @Override
    public StandardBloomFilter<T> download() {
      return stored.download(in -> StandardBloomFilter.readFrom(in, funnel));
    }
  }

  static final class Counting<T> extends SharedFilter<T> implements SharedCountingFilter<T> {
    Counting(Funnel<? super T> funnel, OpenFilter stored) {
      super(funnel, stored);
    }

    @Override
    public boolean remove(T key) {
      long hash = hashOf(key);
      return mayHoldAsOldKey(key, hash) ? removeOldKey(key, hash, this::lower) : lower(hash);
    }

    @Override
    public boolean removeLong(long key) {
      return removeHash(hashOfLong(key));
    }

    @Override
    public boolean removeHash(long hash) {
      return mayBeOldKey(hash) || lower(hash);
    }

    private boolean lower(long hash) {
      return stored.remove(new long[] {hash}, 1) == 1;
    }

    @Override
    public int removeLongs(long[] keys, int offset, int length) {
      return applyToLongs(Operation.REMOVE, keys, offset, length, null);
    }

    @Override
    public long removeEach(Iterable<? extends T> keys) {
      return removeEach(keys, this::remove);
    }

    @Override
    public CountingBloomFilter<T> download() {
      return stored.download(in -> CountingBloomFilter.readFrom(in, funnel));
    }
  }
}
