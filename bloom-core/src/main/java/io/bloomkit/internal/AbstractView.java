package io.bloomkit.internal;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/** Turns every way of asking for a key into a lookup of its hash. */
public abstract class AbstractView<T> {
  private final String funnelId;
  private final boolean longKeys;
  private final boolean byteKeys;

  protected AbstractView(String funnelId) {
    this.funnelId = funnelId;
    this.longKeys = FunnelIds.takesLongs(funnelId);
    this.byteKeys = funnelId.equals(FunnelIds.BYTES);
  }

  /** Applies the funnel. */
  protected abstract long hash(T key);

  public abstract boolean mightContainHash(long hash);

  /** Lists in {@code batch.found} which of the first {@code count} hashes are present. */
  protected abstract int findAll(Batch batch, int count);

  public boolean mightContain(T key) {
    return mightContainHash(hashOf(key));
  }

  public boolean mightContainLong(long key) {
    checkLongKeys();
    return mightContainHash(Hashes.ofLong(key));
  }

  public boolean mightContainBytes(byte[] bytes, int offset, int length) {
    return mightContainHash(hashOfSlice(bytes, offset, length));
  }

  public int mightContainLongs(long[] keys, int offset, int length, boolean[] results) {
    checkLongKeys();
    return lookUp(keys, offset, length, results, false);
  }

  public int mightContainHashes(long[] hashes, int offset, int length, boolean[] results) {
    return lookUp(hashes, offset, length, results, true);
  }

  private int lookUp(long[] values, int offset, int length, boolean[] results, boolean hashed) {
    Objects.checkFromIndexSize(offset, length, values.length);
    Checks.results(results, length);
    int hits = 0;
    try (Batch batch = Batch.borrow()) {
      for (int done = 0; done < length; ) {
        int count = stage(values, offset + done, length - done, hashed, batch);
        hits += answer(batch, count, results, done);
        done += count;
      }
    }
    return hits;
  }

  public int mightContainEach(List<? extends T> keys, boolean[] results) {
    Checks.results(results, keys.size());
    Iterator<? extends T> iterator = keys.iterator();
    int hits = 0;
    try (Batch batch = Batch.borrow()) {
      for (int done = 0; iterator.hasNext(); ) {
        int count = 0;
        while (count < Batch.CAPACITY && iterator.hasNext()) {
          batch.hashes[count++] = hashOf(iterator.next());
        }
        hits += answer(batch, count, results, done);
        done += count;
      }
    }
    return hits;
  }

  private int answer(Batch batch, int count, boolean[] results, int at) {
    int found = findAll(batch, count);
    Arrays.fill(results, at, at + count, false);
    for (int i = 0; i < found; i++) {
      results[at + batch.found[i]] = true;
    }
    return found;
  }

  /** Fills the batch with as many hashes as fit, and returns their number. */
  protected static int stage(long[] values, int from, int left, boolean hashed, Batch batch) {
    int count = Math.min(left, Batch.CAPACITY);
    long[] hashes = batch.hashes;
    // Copying first lets the hashing work in place, which is the form that C2 vectorises.
    System.arraycopy(values, from, hashes, 0, count);
    if (!hashed) {
      for (int i = 0; i < count; i++) {
        hashes[i] = Hashes.ofLong(hashes[i]);
      }
    }
    return count;
  }

  protected final long hashOf(T key) {
    return hash(Objects.requireNonNull(key, "key"));
  }

  protected final long hashOfSlice(byte[] bytes, int offset, int length) {
    if (!byteKeys) {
      throw FunnelIds.wrongKeys(funnelId, FunnelIds.BYTES);
    }
    Objects.checkFromIndexSize(offset, length, bytes.length);
    return Hashes.ofBytes(bytes, offset, length);
  }

  protected final void checkLongKeys() {
    if (!longKeys) {
      throw FunnelIds.wrongKeys(funnelId, FunnelIds.LONG);
    }
  }
}
