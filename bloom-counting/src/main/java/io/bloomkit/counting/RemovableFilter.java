package io.bloomkit.counting;

import io.bloomkit.HashedFilter;

/**
 * A filter whose puts can be undone: a {@link CountingBloomFilter}, or one that servers share.
 * <b>Remove only keys that you have put, and no more often than you put them.</b>
 *
 * <p>Every method is thread-safe.
 *
 * @param <T> the type of the keys
 */
public interface RemovableFilter<T> extends HashedFilter<T> {
  /**
   * Undoes one finished put of the key. The key must have been put: removing any other can lose
   * keys.
   *
   * @return false if the key is definitely absent, in which case nothing has changed
   */
  boolean remove(T key);

  /**
   * As {@link #remove}, without boxing.
   *
   * @throws IllegalStateException unless the funnel is the long or the integer funnel
   */
  boolean removeLong(long key);

  /** As {@link #remove}, given the key's hash under this filter's funnel. */
  boolean removeHash(long hash);

  /**
   * Removes many keys, with the same effect as a loop.
   *
   * @return how many of the removes gave true
   * @throws IllegalStateException unless the funnel is the long or the integer funnel
   * @throws IndexOutOfBoundsException if the range is outside {@code keys}
   */
  int removeLongs(long[] keys, int offset, int length);

  /**
   * Removes many keys, with the same effect as a loop.
   *
   * @return how many of the removes gave true
   */
  long removeEach(Iterable<? extends T> keys);
}
