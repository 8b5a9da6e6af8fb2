package io.bloomkit.internal;

import io.bloomkit.BloomView;
import io.bloomkit.Funnel;
import io.bloomkit.internal.format.OldKeys;
import io.bloomkit.internal.hash.HashChange;
import io.bloomkit.internal.hash.Hashes;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns every way of asking for a key into a lookup of its hash. A key is <i>in doubt</i> if
 * release 1.0.0 may have put it here under another hash: see {@link HashChange}.
 */
public abstract class AbstractView<T> extends AbstractQuery<T> implements BloomView<T> {
  protected final HashChange change;

  protected AbstractView(Funnel<? super T> funnel) {
    super(funnel);
    this.change = HashChange.of(funnel);
  }

  /** Whether the slots of this very hash are all in use. */
  protected abstract boolean holds(long hash);

  /** Never goes back to an earlier constant. */
  protected abstract OldKeys oldKeys();

  @Override
  public final boolean mightContain(T key) {
    long hash = hashOf(key);
    return change.affects(hash) ? holds(hash) || holdsFormerly(key, hash) : holds(hash);
  }

  @Override
  public final boolean mightContainHash(long hash) {
    return change.affects(hash) ? holds(hash) || isInDoubt(hash) : holds(hash);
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
    OldKeys before = oldKeys();
    int found = super.mightContainEach(keys, results);
    // A shared filter may learn only from this call that an older one has replaced it.
    return before == oldKeys() ? found : mightContainEach(keys, results);
  }

  @Override
  public final int mightContainHashes(long[] hashes, int offset, int length, boolean[] results) {
    int found = applyToHashes(lookingUp, hashes, offset, length, withRoom(results, length));
    if (change != HashChange.NONE && oldKeys() != OldKeys.NONE) {
      for (int i = 0; i < length; i++) {
        if (change.affects(hashes[offset + i]) && !results[i]) {
          results[i] = true;
          found++;
        }
      }
    }
    return found;
  }

  @Override
  protected final boolean isInDoubt(long hash) {
    return change.affects(hash) && oldKeys() != OldKeys.NONE;
  }

  /** Whether the filter may hold the key under a former hash. */
  protected final boolean holdsFormerly(T key, long hash) {
    if (!isInDoubt(hash)) {
      return false;
    }
    long[] held = formerHashesHeld(key, hash);
    return held == null || held.length > 0;
  }

  /** For a key in doubt. Gives null if its former hashes cannot be known. */
  protected final long @Nullable [] formerHashesHeld(T key, long hash) {
    long[] former =
        oldKeys() == OldKeys.UNTRACEABLE ? null : change.formerHashes(funnel, key, hash);
    return former == null ? null : Arrays.stream(former).filter(this::holds).toArray();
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
