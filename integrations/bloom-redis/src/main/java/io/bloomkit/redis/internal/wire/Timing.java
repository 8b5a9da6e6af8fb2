package io.bloomkit.redis.internal.wire;

import java.time.Duration;

/**
 * How long clients wait for Redis and for one another.
 *
 * @param timeout the longest wait for a connection or a reply
 * @param lease a build whose client has been silent for this long is abandoned
 * @param checkInterval how often an open guard tells Redis that it is there
 * @param grace the time that a rebuild leaves to writes which Redis does not know to be under way
 */
public record Timing(Duration timeout, Duration lease, Duration checkInterval, Duration grace) {
  public static final Timing DEFAULT = withTimeout(Duration.ofSeconds(2));

  public static Timing withTimeout(Duration timeout) {
    // The grace covers a guard's check that first waits out the timeout on a dead connection.
    return new Timing(
        timeout, Duration.ofSeconds(30), Duration.ofMillis(250), timeout.plusSeconds(1));
  }

  /** A guard that has been silent for this long may have given up on Redis, and be writing. */
  public Duration silence() {
    return Duration.ofMillis(Math.max(timeout.toMillis(), 4 * checkInterval.toMillis()));
  }
}
