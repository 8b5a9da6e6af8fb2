package io.bloomkit.redis.internal.store;

import java.time.Duration;

/**
 * How long clients wait for one another.
 *
 * @param lease a build whose client has been silent for this long is abandoned
 * @param doubt an insert that failed, or whose client went silent, may still commit for this long
 * @param beat how often a client with unsettled inserts checks that Redis still knows of them
 * @param timeout the longest wait for a reply
 */
public record Timing(Duration lease, Duration doubt, Duration beat, Duration timeout) {
  public static final Timing DEFAULT =
      new Timing(
          Duration.ofSeconds(30),
          Duration.ofMinutes(10),
          Duration.ofMillis(250),
          Duration.ofSeconds(2));

  public Timing withTimeout(Duration other) {
    return new Timing(lease, doubt, beat, other);
  }

  /**
   * The time that clients get to register their inserts again after Redis has lost them. A beat on
   * a dead connection first waits out the timeout.
   */
  public Duration grace() {
    return timeout.plus(beat.multipliedBy(4));
  }
}
