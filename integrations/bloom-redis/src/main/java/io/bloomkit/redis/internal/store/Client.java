package io.bloomkit.redis.internal.store;

import io.bloomkit.redis.internal.wire.Timing;
import io.bloomkit.redis.internal.wire.Transport;
import java.util.concurrent.ScheduledExecutorService;

/**
 * What all filters and guards of one RedisFilters share.
 *
 * @param chores runs short tasks in the background, such as renewing a lease
 */
public record Client(Transport transport, Timing timing, ScheduledExecutorService chores) {}
