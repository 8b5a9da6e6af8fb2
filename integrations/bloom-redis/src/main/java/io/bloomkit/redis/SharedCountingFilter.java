package io.bloomkit.redis;

import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.counting.RemovableFilter;

/**
 * A counting filter that lives in Redis. <b>Remove only keys that it holds, and no more often than
 * they were put</b>, as {@link CountingBloomFilter} explains. A filter that has been {@linkplain
 * RedisFilters#replace replaced} since it was opened removes nothing, because the new contents may
 * lack a key that it has put. To follow a table whose rows are deleted, use {@link
 * RedisFilters#cacheGuard}.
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
   * Returns a copy on the heap that holds every put that finished before this call began and was
   * not removed meanwhile.
   *
   * @throws java.io.UncheckedIOException if it does not fit in the heap
   */
  CountingBloomFilter<T> download();
}
