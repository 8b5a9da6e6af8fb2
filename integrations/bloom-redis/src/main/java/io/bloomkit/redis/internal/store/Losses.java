package io.bloomkit.redis.internal.store;

import io.bloomkit.redis.FilterLostException;

/** The errors for the ways in which Redis can lose a filter. */
public final class Losses {
  private Losses() {}

  public static FilterLostException missing(FilterName name) {
    return of(
        name,
        "is not in Redis: it was never created, or was dropped, evicted, flushed or lost in a"
            + " restart. Fill it from its source with RedisFilters.replace, or create it.");
  }

  static FilterLostException partly(FilterName name) {
    return of(
        name,
        "has lost a part to eviction, a flush or a restart. Fill it from its source with"
            + " RedisFilters.replace, and set maxmemory-policy to noeviction.");
  }

  static FilterLostException restarted(FilterName name) {
    return of(
        name,
        "may lack recent keys: its server restarted from a snapshot, or another server took over."
            + " Fill it from its source with RedisFilters.replace. If you know that nothing was"
            + " lost, as after a clean shutdown or resharding, call RedisFilters.acceptContents."
            + " Set \"appendonly yes\" first, so that it outlives later restarts.");
  }

  public static FilterLostException whileBuilding(FilterName name) {
    return of(
        name,
        "did not get its new contents: while they were being written, they were dropped, evicted or"
            + " flushed, a server changed, or this client was out of touch for too long. Try again.");
  }

  public static FilterLostException of(FilterName name, String predicate) {
    return new FilterLostException(name + " " + predicate);
  }
}
