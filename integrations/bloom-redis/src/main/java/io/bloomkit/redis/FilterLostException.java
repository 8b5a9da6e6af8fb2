package io.bloomkit.redis;

/**
 * Redis does not hold all of the filter, or may not. Unlike an outage, this lasts until the filter
 * is {@linkplain SharedBloomFilter#rebuild rebuilt}, {@linkplain RedisFilters#replace replaced}, or
 * dropped and created again. After a restart or a failover, its contents can also be {@linkplain
 * RedisFilters#acceptContents accepted}.
 */
public final class FilterLostException extends SharedFilterException {
  private static final long serialVersionUID = 1;

  /** Creates one with this message. */
  public FilterLostException(String message) {
    super(message, null);
  }
}
