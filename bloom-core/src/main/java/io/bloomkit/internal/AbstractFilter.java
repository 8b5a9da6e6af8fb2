package io.bloomkit.internal;

import io.bloomkit.Funnel;
import io.bloomkit.HashedFilter;
import io.bloomkit.internal.table.Batch;
import java.util.List;
import java.util.function.LongPredicate;

/** Turns every way of putting a key into a put of its hash. */
public abstract class AbstractFilter<T> extends AbstractView<T> implements HashedFilter<T> {
  private final BatchAction putting = this::putBatch;
  private final BatchAction puttingAndReporting = this::putAndFindNew;

  protected AbstractFilter(Funnel<? super T> funnel) {
    super(funnel);
  }

  /**
   * Puts the first {@code count} hashes, with the same effect as putting each in turn. Lists in
   * {@code batch.found} those for which {@link #putHash} would give true, and returns their number.
   */
  protected abstract int putAndFindNew(Batch batch, int count);

  /** As {@link #putAndFindNew}, but nobody reads the answers, so an override may skip them. */
  protected int putBatch(Batch batch, int count) {
    return putAndFindNew(batch, count);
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
    applyToLongs(putting, keys, offset, length, null);
  }

  @Override
  public final int putLongs(long[] keys, int offset, int length, boolean[] results) {
    return applyToLongs(puttingAndReporting, keys, offset, length, withRoom(results, length));
  }

  @Override
  public final void putHashes(long[] hashes, int offset, int length) {
    applyToHashes(putting, hashes, offset, length, null);
  }

  @Override
  public final int putHashes(long[] hashes, int offset, int length, boolean[] results) {
    return applyToHashes(puttingAndReporting, hashes, offset, length, withRoom(results, length));
  }

  @Override
  public final void putEach(Iterable<? extends T> keys) {
    applyToEach(putting, keys, null);
  }

  @Override
  public final int putEach(List<? extends T> keys, boolean[] results) {
    int newKeys = (int) applyToEach(puttingAndReporting, keys, withRoom(results, keys.size()));
    return newKeys - answerForOldKeys(keys, results, false);
  }

  /** Removes a key from a filter of counters. */
  protected final boolean remove(T key, LongPredicate lowerCounters) {
    long hash = hashOf(key);
    return mayHoldAsOldKey(key, hash)
        ? oldKeys.remove(funnel, key, hash, this::holds, lowerCounters)
        : lowerCounters.test(hash);
  }

  /** Removes keys from a filter of counters, and returns how many were there. */
  protected final long removeEach(
      Iterable<? extends T> keys, BatchAction removing, LongPredicate lowerCounters) {
    if (!hasOldKeys()) {
      return applyToEach(removing, keys, null);
    }
    long removed = 0;
    for (T key : keys) {
      removed += remove(key, lowerCounters) ? 1 : 0;
    }
    return removed;
  }
}
