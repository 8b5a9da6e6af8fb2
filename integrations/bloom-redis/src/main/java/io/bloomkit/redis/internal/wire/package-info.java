/** Talking to Redis: connections, calls, scripts and timeouts. */
@NullMarked
package io.bloomkit.redis.internal.wire;

import org.jspecify.annotations.NullMarked;
