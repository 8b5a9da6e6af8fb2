package io.bloomkit.redis.internal.store;

import io.bloomkit.redis.FilterLostException;

/** The errors for the ways in which Redis can lose a filter. */
public final class Losses {
  private Losses() {}

  private static final String REFILL = " Fill it from its source with rebuild or replace";

  public static FilterLostException missing(FilterName name) {
    return of(
        name,
        "is not in Redis: it has expired, or was never created, or was dropped, evicted, flushed or"
            + " lost in a restart."
            + REFILL
            + ", or create it.");
  }

  static FilterLostException partly(FilterName name) {
    return of(
        name,
        "has lost a part to eviction, a flush or a restart."
            + REFILL
            + ", and set maxmemory-policy to noeviction.");
  }

  static FilterLostException mayLackWrites(FilterName name) {
    return of(
        name,
        "may lack recent keys, after a restart, a failover or resharding."
            + REFILL
            + ". If you know that nothing was lost, as after a clean shutdown, call"
            + " RedisFilters.acceptContents. To go on after all such events, even if keys were"
            + " lost, use RedisFilters.toleratingLostWrites.");
  }

  static FilterLostException createdAnew(FilterName name) {
    return of(
        name,
        "has expired, or was dropped or lost, since it was opened, and the one now under its name"
            + " lacks the earlier keys."
            + REFILL
            + ", or open it again.");
  }

  static FilterLostException whileBuilding(FilterName name) {
    return of(
        name,
        "did not get its new contents: while they were being written, they were dropped, evicted or"
            + " flushed, a server changed, or this client was out of touch for too long. Try again.");
  }

  private static FilterLostException of(FilterName name, String predicate) {
    return new FilterLostException(name + " " + predicate);
  }
}
