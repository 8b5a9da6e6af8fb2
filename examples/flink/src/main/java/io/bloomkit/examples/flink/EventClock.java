package io.bloomkit.examples.flink;

import java.time.Instant;
import java.time.InstantSource;

/**
 * The time of the event that this thread is processing. A filter is stored with its clock, so a
 * clock with a field would come back as a copy that nobody sets. An enum comes back as itself.
 */
enum EventClock implements InstantSource {
  INSTANCE;

  private static final ThreadLocal<Instant> NOW = new ThreadLocal<>();

  static void set(long millis) {
    NOW.set(Instant.ofEpochMilli(millis));
  }

  @Override
  public Instant instant() {
    return NOW.get();
  }
}
