package io.bloomkit;

/**
 * A filter of bloomkit's own, as far as reading goes: one on the heap, a mapped file, or a
 * snapshot. It can also be asked by {@link Funnel#hash}, so a key is hashed once for any number of
 * filters that share a funnel, whatever their variants, sizes and seeds.
 *
 * <p>Every method is thread-safe.
 *
 * @param <T> the type of the keys
 */
public interface BloomView<T> extends BloomQuery<T> {
  /** As {@link #mightContain}, given the key's hash under this filter's funnel. */
  boolean mightContainHash(long hash);

  /** As {@link #mightContainLongs}, given the keys' hashes under this filter's funnel. */
  int mightContainHashes(long[] hashes, int offset, int length, boolean[] results);
}
