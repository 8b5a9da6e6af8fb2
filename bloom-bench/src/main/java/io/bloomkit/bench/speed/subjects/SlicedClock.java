package io.bloomkit.bench.speed.subjects;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Function;

/** Costs what the system's clock does, and can skip to the next slice of an expiring filter. */
final class SlicedClock implements InstantSource {
  static final Duration WINDOW = Duration.ofDays(4);
  static final long SLICE_MILLIS = WINDOW.toMillis() / 4;

  private long offset = -System.currentTimeMillis();

  private SlicedClock() {}

  /** Returns a subject with four full slices behind it, whose fifth is about to start. */
  static Subject afterOneWindow(
      KeyType type, int keysPerSlice, Function<InstantSource, Subject> create) {
    SlicedClock clock = new SlicedClock();
    Subject subject = create.apply(clock);
    for (int slice = 1; slice <= 4; slice++) {
      subject.fill(type, (long) slice << 40, keysPerSlice);
      clock.offset += SLICE_MILLIS;
    }
    return subject;
  }

  @Override
  public long millis() {
    return System.currentTimeMillis() + offset;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }
}
