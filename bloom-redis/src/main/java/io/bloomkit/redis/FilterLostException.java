package io.bloomkit.redis;

/**
 * Redis does not hold the filter, or not all of it. Unlike an outage, this lasts until the filter
 * is {@linkplain RedisFilters#replace replaced}, or dropped and created again. After a restart, its
 * contents can also be {@linkplain RedisFilters#acceptContents accepted}.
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

  static FilterLostException restarted(FilterName name) {
    return new FilterLostException(
        name,
        "may lack recent keys: its server restarted from a snapshot, or another server took over."
            + " Fill it from its source with RedisFilters.replace. If you know that nothing was"
            + " lost, as after a clean shutdown or resharding, call RedisFilters.acceptContents."
            + " Set \"appendonly yes\" first, so that it outlives later restarts.");
  }

  static FilterLostException whileBuilding(FilterName name) {
    return new FilterLostException(
        name,
        "did not get its new contents: while they were being written, they were dropped, evicted or"
            + " flushed, a server changed, or this client was out of touch for too long. Try again.");
  }
}
