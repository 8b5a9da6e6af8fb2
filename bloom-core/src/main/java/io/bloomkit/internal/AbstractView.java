package io.bloomkit.internal;

import io.bloomkit.BloomView;
import io.bloomkit.Funnel;
import io.bloomkit.internal.hash.Hashes;
import java.util.Objects;

/** Turns every way of asking for one key into a lookup of its hash. */
public abstract class AbstractView<T> extends AbstractQuery<T> implements BloomView<T> {
  protected AbstractView(Funnel<? super T> funnel) {
    super(funnel);
  }

  @Override
  public final boolean mightContain(T key) {
    return mightContainHash(hashOf(key));
  }

  @Override
  public final boolean mightContainLong(long key) {
    return mightContainHash(hashOfLong(key));
  }

  @Override
  public final boolean mightContainBytes(byte[] bytes, int offset, int length) {
    return mightContainHash(hashOfSlice(bytes, offset, length));
  }

  @Override
  public final int mightContainHashes(long[] hashes, int offset, int length, boolean[] results) {
    return applyToHashes(lookingUp, hashes, offset, length, withRoom(results, length));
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
