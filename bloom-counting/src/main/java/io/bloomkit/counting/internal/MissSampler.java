package io.bloomkit.counting.internal;

import java.util.function.DoubleSupplier;

/*
 * A miss is picked with the chance quota / misses, where "misses" is the count of this second so far
 * or of the one before, whichever is larger. So all are picked up to the quota, and above it a random
 * sample of about that size. A token bucket would always pick the first miss after a pause, and could
 * overlook the same keys for ever.
 *
 * Only a picked miss writes the count, and adds 1 / chance for the misses that it stands for. A flood
 * therefore reads one cache line on every core, and writes it about "quota" times a second.
 */

/** Picks the ruled-out look-ups that go to the store all the same. Thread-safe. */
final class MissSampler {
  private static final long SECOND = 1_000_000_000;

  private record Second(long start, double misses, double missesBefore) {}

  private final DoubleSupplier random;
  private volatile Second second;

  MissSampler(long now, DoubleSupplier random) {
    this.random = random;
    this.second = new Second(now - 2 * SECOND, 0, 0);
  }

  boolean picks(long now, int quota) {
    Second seen = second;
    if (now - seen.start >= SECOND) {
      seen = add(now, 0);
    }
    double misses = Math.max(seen.misses + 1, seen.missesBefore);
    if (random.getAsDouble() * misses >= quota) {
      return false;
    }
    add(now, Math.max(1, misses / quota));
    return true;
  }

  private synchronized Second add(long now, double misses) {
    Second last = second;
    long age = now - last.start;
    second =
        age < SECOND
            ? new Second(last.start, last.misses + misses, last.missesBefore)
            : new Second(now, misses, age < 2 * SECOND ? last.misses : 0);
    return second;
  }
}
