package io.bloomkit.redis;

import io.bloomkit.HashedFilter;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CacheGuard;

/**
 * A standard filter that lives in Redis. A single call is one round trip, and a batch is pipelined.
 *
 * <p>Every method is thread-safe. When any threads or processes race to put the same key, singly or
 * in batches, at most one of them gets true. A lookup that starts after a put has returned finds
 * the key, wherever each runs.
 *
 * <p>Any method may throw {@link SharedFilterException}, and throws {@link FilterLostException} in
 * place of an answer that a lost shard would have given. After a batch has thrown one, any of its
 * keys may have been put. {@code writeTo} throws an {@code IOException} if the filter is replaced
 * while it runs.
 *
 * @param <T> the type of the keys
 */
public sealed interface SharedBloomFilter<T> extends HashedFilter<T> permits SharedFilter.Standard {
  /**
   * Fills the filter anew from its source, at any capacity, while all servers go on using it. This
   * enlarges a filter, and repairs one that was lost. The rate and the seed stay the same.
   *
   * <p>The new contents are the keys of the scan, and every key that is put during this call. The
   * scan starts a second after the timeout would end, 3 s into the call by default, so that a key
   * that was put just before has time to reach the source. If the scan throws, nothing changes.
   *
   * @throws IllegalStateException if another call is rebuilding or replacing the filter
   */
  <E extends Exception> void rebuild(long expectedKeys, CacheGuard.Scan<T, E> scan) throws E;

  /**
   * Returns a copy on the heap that holds every put that finished before this call began.
   *
   * @throws java.io.UncheckedIOException if it does not fit in the heap
   */
  StandardBloomFilter<T> download();
}
