package io.bloomkit.redis.internal.store;

import io.bloomkit.redis.internal.wire.Timing;
import io.bloomkit.redis.internal.wire.Transport;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;

/**
 * What all filters and guards of one RedisFilters share.
 *
 * @param chores runs short tasks in the background, such as renewing a lease
 * @param lookUps runs the look-ups of callers that must not be blocked
 */
public record Client(
    Transport transport, Timing timing, ScheduledExecutorService chores, ExecutorService lookUps) {}
