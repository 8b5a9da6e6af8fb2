package io.bloomkit.redis;

/**
 * Redis does not hold the filter, or not all of it. Unlike an outage, this lasts until the filter
 * is {@linkplain RedisFilters#replace replaced}, or dropped and created again. After a restart, its
 * contents can also be {@linkplain RedisFilters#acceptContents accepted}.
 */
public final class FilterLostException extends SharedFilterException {
  private static final long serialVersionUID = 1;

  /** Creates one with this message. */
  public FilterLostException(String message) {
    super(message, null);
  }
}
