/**
 * Filters and a cache guard that several servers share through Redis or Valkey. Start at {@link
 * io.bloomkit.redis.RedisFilters}.
 */
@NullMarked
package io.bloomkit.redis;

import org.jspecify.annotations.NullMarked;
