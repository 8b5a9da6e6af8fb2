package io.bloomkit.internal;

import io.bloomkit.BloomQuery;
import io.bloomkit.Funnel;
import io.bloomkit.internal.hash.FunnelIds;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.internal.table.Batch.Operation;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The base of every filter. It holds the funnel, checks that a call suits it, and cuts long calls
 * into batches of hashes.
 */
public abstract class AbstractQuery<T> implements BloomQuery<T> {
  protected final Funnel<? super T> funnel;
  private final boolean longKeys;
  private final boolean byteKeys;

  protected AbstractQuery(Funnel<? super T> funnel) {
    String id = FunnelIds.withoutNames(funnel);
    this.funnel = funnel;
    this.longKeys = FunnelIds.takesLongs(id);
    this.byteKeys = id.equals(FunnelIds.BYTES);
  }

  /**
   * Acts on the first {@code count} hashes, as if on each in turn, and returns for how many the
   * answer is true. A lookup and a reporting put also list those in {@code batch.found}.
   */
  protected abstract int apply(Operation operation, Batch batch, int count);

  @Override
  public final int mightContainLongs(long[] keys, int offset, int length, boolean[] results) {
    return applyToLongs(Operation.LOOK_UP, keys, offset, length, withRoom(results, length));
  }

  @Override
  public int mightContainEach(List<? extends T> keys, boolean[] results) {
    return (int) applyToEach(Operation.LOOK_UP, keys, withRoom(results, keys.size()));
  }

  /** Returns a batch for a call with this many keys, or {@code Integer.MAX_VALUE} if unknown. */
  protected Batch borrowBatch(int keys) {
    return Batch.borrow();
  }

  /** Stores a key's hash in the batch. */
  protected void hashInto(Batch batch, int index, T key) {
    batch.hashes[index] = funnel.hash(key);
  }

  /** Replaces the long keys in {@code batch.hashes} by their hashes. */
  protected void hashLongsIn(Batch batch, int count) {
    // Working in place is the form of this loop that the JIT vectorises.
    long[] hashes = batch.hashes;
    for (int i = 0; i < count; i++) {
      hashes[i] = Hashes.ofLong(hashes[i]);
    }
  }

  /** Returns the number of true answers, and fills {@code results} unless it is null. */
  protected final int applyToLongs(
      Operation operation, long[] keys, int offset, int length, boolean @Nullable [] results) {
    checkLongKeys();
    return applyToArray(operation, keys, offset, length, false, results);
  }

  /** As {@link #applyToLongs}, for keys that are hashed already. */
  protected final int applyToHashes(
      Operation operation, long[] hashes, int offset, int length, boolean @Nullable [] results) {
    return applyToArray(operation, hashes, offset, length, true, results);
  }

  private int applyToArray(
      Operation operation,
      long[] values,
      int offset,
      int length,
      boolean hashed,
      boolean @Nullable [] results) {
    Objects.checkFromIndexSize(offset, length, values.length);
    int trueAnswers = 0;
    try (Batch batch = borrowBatch(length)) {
      for (int done = 0; done < length; ) {
        int count = Math.min(length - done, batch.hashes.length);
        System.arraycopy(values, offset + done, batch.hashes, 0, count);
        if (!hashed) {
          hashLongsIn(batch, count);
        }
        trueAnswers += applyAndAnswer(operation, batch, count, results, done);
        done += count;
      }
    }
    return trueAnswers;
  }

  /** As {@link #applyToLongs}, for keys of any type. */
  protected final long applyToEach(
      Operation operation, Iterable<? extends T> keys, boolean @Nullable [] results) {
    long trueAnswers = 0;
    int size = keys instanceof Collection<?> all ? all.size() : Integer.MAX_VALUE;
    try (Batch batch = borrowBatch(size)) {
      int capacity = batch.hashes.length;
      int done = 0;
      int count = 0;
      try {
        for (T key : keys) {
          hashInto(batch, count, Objects.requireNonNull(key, "key"));
          if (++count == capacity) {
            // Reset first: a batch that fails must not be applied again below.
            count = 0;
            trueAnswers += applyAndAnswer(operation, batch, capacity, results, done);
            done += capacity;
          }
        }
      } finally {
        // Also when the iterator or the funnel throws: the keys before that one must not be lost.
        trueAnswers += applyAndAnswer(operation, batch, count, results, done);
      }
    }
    return trueAnswers;
  }

  private int applyAndAnswer(
      Operation operation, Batch batch, int count, boolean @Nullable [] results, int at) {
    int found = count == 0 ? 0 : apply(operation, batch, count);
    if (results != null) {
      for (int i = 0; i < found; i++) {
        results[at + batch.found[i]] = true;
      }
    }
    RuntimeException failure = batch.failure;
    if (failure != null) {
      batch.failure = null;
      throw failure;
    }
    return found;
  }

  /** Returns {@code results}, once it has room for this many answers and they are all false. */
  protected static boolean[] withRoom(boolean[] results, int keys) {
    if (Objects.requireNonNull(results, "results").length < keys) {
      throw new IndexOutOfBoundsException(
          "results has room for " + results.length + " answers, but there are " + keys + " keys");
    }
    Arrays.fill(results, 0, keys, false);
    return results;
  }

  protected final void checkLongKeys() {
    if (!longKeys) {
      throw FunnelIds.wrongKeys(funnel.id(), FunnelIds.LONG);
    }
  }

  protected final void checkByteKey(byte[] bytes, int offset, int length) {
    if (!byteKeys) {
      throw FunnelIds.wrongKeys(funnel.id(), FunnelIds.BYTES);
    }
    Objects.checkFromIndexSize(offset, length, bytes.length);
  }
}
