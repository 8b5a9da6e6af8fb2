package io.bloomkit.internal;

import io.bloomkit.BloomView;
import io.bloomkit.Funnel;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.hash.OldKeys;
import io.bloomkit.internal.table.Batch.Operation;
import java.util.List;
import java.util.Objects;

/** Turns every way of asking for a key into a lookup of its hash. */
public abstract class AbstractView<T> extends AbstractQuery<T> implements BloomView<T> {
  protected final OldKeys oldKeys;

  protected AbstractView(Funnel<? super T> funnel) {
    super(funnel);
    this.oldKeys = OldKeys.of(funnel);
  }

  /** Whether the slots of this very hash are all in use. */
  protected abstract boolean holds(long hash);

  /**
   * The flag in the header. Ask it after a lookup, since a shared filter may learn only from that
   * call that an older one has replaced it.
   */
  protected abstract boolean holdsOldKeys();

  @Override
  public final boolean mightContain(T key) {
    long hash = hashOf(key);
    boolean held = holds(hash);
    return mayHoldAsOldKey(key, hash) || held;
  }

  @Override
  public final boolean mightContainHash(long hash) {
    boolean held = holds(hash);
    return mayBeOldKey(hash) || held;
  }

  @Override
  public final boolean mightContainLong(long key) {
    return holds(hashOfLong(key));
  }

  @Override
  public final boolean mightContainBytes(byte[] bytes, int offset, int length) {
    return holds(hashOfSlice(bytes, offset, length));
  }

  @Override
  public final int mightContainEach(List<? extends T> keys, boolean[] results) {
    return super.mightContainEach(keys, results) + answerForOldKeys(keys, results, true);
  }

  @Override
  public final int mightContainHashes(long[] hashes, int offset, int length, boolean[] results) {
    int found = applyToHashes(Operation.LOOK_UP, hashes, offset, length, withRoom(results, length));
    if (hasOldKeys()) {
      for (int i = 0; i < length; i++) {
        if (!results[i] && oldKeys.affects(hashes[offset + i])) {
          results[i] = true;
          found++;
        }
      }
    }
    return found;
  }

  protected final boolean hasOldKeys() {
    return oldKeys != OldKeys.NONE && holdsOldKeys();
  }

  protected final boolean mayBeOldKey(long hash) {
    return oldKeys.affects(hash) && holdsOldKeys();
  }

  protected final boolean mayHoldAsOldKey(T key, long hash) {
    return mayBeOldKey(hash) && oldKeys.mayBeHeld(funnel, key, hash, this::holds);
  }

  /** After a batch, gives this answer for the old keys. Returns how many results it has changed. */
  protected final int answerForOldKeys(List<? extends T> keys, boolean[] results, boolean answer) {
    int changed = 0;
    if (hasOldKeys()) {
      int i = 0;
      for (T key : keys) {
        if (results[i] != answer && mayHoldAsOldKey(key, hashOf(key))) {
          results[i] = answer;
          changed++;
        }
        i++;
      }
    }
    return changed;
  }

  protected final long hashOf(T key) {
    return funnel.hash(Objects.requireNonNull(key, "key"));
  }

  protected final long hashOfLong(long key) {
    checkLongKeys();
    return Hashes.ofLong(key);
  }

  protected final long hashOfSlice(byte[] bytes, int offset, int length) {
    checkByteKey(bytes, offset, length);
    return Hashes.ofBytes(bytes, offset, length);
  }
}
