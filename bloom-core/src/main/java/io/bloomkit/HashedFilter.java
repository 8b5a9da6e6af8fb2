package io.bloomkit;

/**
 * A writable filter of bloomkit's own, which also takes keys by their {@link Funnel#hash}.
 *
 * <p>Every method is thread-safe.
 *
 * @param <T> the type of the keys
 */
public interface HashedFilter<T> extends BloomFilter<T>, BloomView<T> {
  /** As {@link #put}, given the key's hash under this filter's funnel. */
  boolean putHash(long hash);

  /** As {@link #putLongs(long[], int, int)}, given the keys' hashes under this filter's funnel. */
  void putHashes(long[] hashes, int offset, int length);

  /** As {@link #putLongs(long[], int, int, boolean[])}, given the keys' hashes. */
  int putHashes(long[] hashes, int offset, int length, boolean[] results);
}
