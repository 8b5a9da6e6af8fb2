package io.bloomkit.redis;

/**
 * Redis does not hold the filter, or not all of it. Unlike an outage, this lasts until the filter
 * is {@linkplain RedisFilters#replace replaced}, or dropped and created again.
 */
public final class FilterLostException extends SharedFilterException {
  private static final long serialVersionUID = 1;

  FilterLostException(FilterName name, String predicate) {
    super(name + " " + predicate, null);
  }

  static FilterLostException missing(FilterName name) {
    return new FilterLostException(
        name,
        "is not in Redis: it was never created, or was dropped, evicted, flushed or lost in a"
            + " restart. Fill it from its source with RedisFilters.replace, or create it.");
  }

  static FilterLostException partly(FilterName name) {
    return new FilterLostException(
        name,
        "has lost a part to eviction, a flush or a restart. Fill it from its source with"
            + " RedisFilters.replace, and set maxmemory-policy to noeviction.");
  }

  static FilterLostException whileBuilding(FilterName name) {
    return new FilterLostException(
        name,
        "did not get its new contents: while they were being written, they were dropped, evicted or"
            + " flushed, or this client was out of touch for too long. Try again.");
  }
}
