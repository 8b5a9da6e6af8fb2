package io.bloomkit.internal;

import java.util.Collection;
import java.util.Objects;

/** Turns every way of putting a key into a put of its hash. */
public abstract class AbstractFilter<T> extends AbstractView<T> {
  /** Changes a filter by the first {@code count} hashes of a batch, and returns a tally. */
  protected interface Update<T> {
    int apply(AbstractFilter<T> filter, Batch batch, int count);
  }

  protected AbstractFilter(String funnelId) {
    super(funnelId);
  }

  public abstract boolean putHash(long hash);

  /** Puts the first {@code count} hashes, with the same effect as putting each in turn. */
  protected abstract void putBatch(Batch batch, int count);

  public boolean put(T key) {
    return putHash(hashOf(key));
  }

  public boolean putLong(long key) {
    checkLongKeys();
    return putHash(Hashes.ofLong(key));
  }

  public boolean putBytes(byte[] bytes, int offset, int length) {
    return putHash(hashOfSlice(bytes, offset, length));
  }

  public void putLongs(long[] keys, int offset, int length) {
    checkLongKeys();
    update(keys, offset, length, false, AbstractFilter::applyPuts);
  }

  public void putHashes(long[] hashes, int offset, int length) {
    update(hashes, offset, length, true, AbstractFilter::applyPuts);
  }

  public void putEach(Iterable<? extends T> keys) {
    updateEach(keys, AbstractFilter::applyPuts);
  }

  private int applyPuts(Batch batch, int count) {
    putBatch(batch, count);
    return count;
  }

  protected final int update(
      long[] values, int offset, int length, boolean hashed, Update<T> update) {
    Objects.checkFromIndexSize(offset, length, values.length);
    int tally = 0;
    try (Batch batch = Batch.borrow()) {
      batch.total = length;
      for (int done = 0; done < length; ) {
        int count = stage(values, offset + done, length - done, hashed, batch);
        tally += update.apply(this, batch, count);
        done += count;
      }
    }
    return tally;
  }

  protected final long updateEach(Iterable<? extends T> keys, Update<T> update) {
    long tally = 0;
    try (Batch batch = Batch.borrow()) {
      batch.total = keys instanceof Collection<?> all ? all.size() : 0;
      int count = 0;
      try {
        for (T key : keys) {
          long hash = hashOf(key);
          batch.hashes[count++] = hash;
          if (count == Batch.CAPACITY) {
            count = 0;
            tally += update.apply(this, batch, Batch.CAPACITY);
          }
        }
      } finally {
        // Also when the iterator or the funnel throws: the keys before that one must not be lost.
        tally += update.apply(this, batch, count);
      }
    }
    return tally;
  }
}
