package io.bloomkit.internal;

import io.bloomkit.Funnel;
import io.bloomkit.HashedFilter;
import io.bloomkit.internal.table.Batch.Operation;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/** Turns every way of putting a key into a put of its hash. */
public abstract class AbstractFilter<T> extends AbstractView<T> implements HashedFilter<T> {
  protected AbstractFilter(Funnel<? super T> funnel) {
    super(funnel);
  }

  @Override
  public final boolean put(T key) {
    long hash = hashOf(key);
    boolean isNew = putHash(hash);
    return !mayHoldAsOldKey(key, hash) && isNew;
  }

  @Override
  public final boolean putLong(long key) {
    return putHash(hashOfLong(key));
  }

  @Override
  public final boolean putBytes(byte[] bytes, int offset, int length) {
    return putHash(hashOfSlice(bytes, offset, length));
  }

  @Override
  public final void putLongs(long[] keys, int offset, int length) {
    applyToLongs(Operation.PUT, keys, offset, length, null);
  }

  @Override
  public final int putLongs(long[] keys, int offset, int length, boolean[] results) {
    return applyToLongs(Operation.PUT_AND_REPORT, keys, offset, length, withRoom(results, length));
  }

  @Override
  public final void putHashes(long[] hashes, int offset, int length) {
    applyToHashes(Operation.PUT, hashes, offset, length, null);
  }

  @Override
  public final int putHashes(long[] hashes, int offset, int length, boolean[] results) {
    return applyToHashes(
        Operation.PUT_AND_REPORT, hashes, offset, length, withRoom(results, length));
  }

  @Override
  public final void putEach(Iterable<? extends T> keys) {
    applyToEach(Operation.PUT, keys, null);
  }

  @Override
  public final int putEach(List<? extends T> keys, boolean[] results) {
    int newKeys = (int) applyToEach(Operation.PUT_AND_REPORT, keys, withRoom(results, keys.size()));
    return newKeys - answerForOldKeys(keys, results, false);
  }

  /** For a filter of counters: removes a key that {@link #mayHoldAsOldKey}. */
  protected final boolean removeOldKey(T key, long hash, LongPredicate lowerCounters) {
    return oldKeys.remove(funnel, key, hash, this::holds, lowerCounters);
  }

  /** For a filter of counters: removes keys, and returns how many were there. */
  protected final long removeEach(Iterable<? extends T> keys, Predicate<T> removeOne) {
    if (!hasOldKeys()) {
      return applyToEach(Operation.REMOVE, keys, null);
    }
    long removed = 0;
    for (T key : keys) {
      removed += removeOne.test(key) ? 1 : 0;
    }
    return removed;
  }
}
