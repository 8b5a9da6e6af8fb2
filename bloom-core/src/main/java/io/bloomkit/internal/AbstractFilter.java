package io.bloomkit.internal;

import io.bloomkit.Funnel;
import io.bloomkit.HashedFilter;
import io.bloomkit.internal.table.Batch;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/** Turns every way of putting a key into a put of its hash. */
public abstract class AbstractFilter<T> extends AbstractView<T> implements HashedFilter<T> {
  private final BatchAction putting = this::putBatch;
  private final BatchAction puttingAndReporting = this::putAndFindNew;
  private final Predicate<T> putAlone = this::put;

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

  /** Whether a key that is there under a former hash must be put all the same, as counters need. */
  protected boolean needsRepeats() {
    return true;
  }

  @Override
  public final boolean put(T key) {
    long hash = hashOf(key);
    if (!holdsFormerly(key, hash)) {
      return putHash(hash);
    } else if (needsRepeats()) {
      putHash(hash);
    }
    return false;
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
    applyToEach(putting, needsRepeats() ? null : putAlone, keys, null);
  }

  @Override
  public final int putEach(List<? extends T> keys, boolean[] results) {
    return (int) applyToEach(puttingAndReporting, putAlone, keys, withRoom(results, keys.size()));
  }

  /**
   * Removes a key from a filter of counters. Lowering the counters of the wrong hash would lose
   * other keys, so a key that seems to be there under several is left as it is.
   */
  protected final boolean remove(T key, LongPredicate lowerCounters) {
    long hash = hashOf(key);
    if (isInDoubt(hash)) {
      long[] former = formerHashesHeld(key, hash);
      if (former == null || former.length > 0) {
        return former == null || former.length > 1 || holds(hash) || lowerCounters.test(former[0]);
      }
    }
    return lowerCounters.test(hash);
  }
}
