package io.bloomkit.redis;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.counting.RemovableFilter;

/**
 * A counting filter that lives in Redis. <b>Remove only keys that it holds, and no more often than
 * they were put</b>, as {@link CountingBloomFilter} explains. After a {@linkplain
 * RedisFilters#replace replacement}, that means the keys of the new contents.
 *
 * <p>Every method is thread-safe, and each key's put or remove is atomic. Errors are those of
 * {@link SharedBloomFilter}. A put that threw may be repeated, at the risk of a false positive, but
 * does not entitle to a remove. <b>Never repeat a remove that threw</b>: it may have been applied.
 *
 * @param <T> the type of the keys
 */
public sealed interface SharedCountingFilter<T> extends RemovableFilter<T>
    permits SharedFilter.Counting {
  /**
   * As {@link SharedBloomFilter#rebuild}. A key that is removed during the call may remain as a
   * false positive.
   */
  <E extends Exception> void rebuild(long expectedKeys, CacheGuard.Scan<T, E> scan) throws E;

  /**
   * Returns a copy on the heap that holds every put that finished before this call began and was
   * not removed meanwhile.
   *
   * @throws java.io.UncheckedIOException if it does not fit in the heap
   */
  CountingBloomFilter<T> download();
}
