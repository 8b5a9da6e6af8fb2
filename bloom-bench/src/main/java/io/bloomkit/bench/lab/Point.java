package io.bloomkit.bench.lab;

import io.bloomkit.internal.hash.Hashes;

/**
 * A point that is yet to be measured.
 *
 * @param nanosPerKey a rough cost of one put or lookup, for the estimate of the running time
 */
record Point(Setting setting, KeySource source, Claim claim, double nanosPerKey, Builder builder) {
  /** Makes a filter and brings it into the state that is to be probed. */
  interface Builder {
    LabFilter build(Keys keys, long seed);
  }

  /** What one filter showed. */
  record Outcome(
      long hits, long lost, double predicted, long bytes, long saturatedCounters, long stages) {}

  /** The outcome depends on the arguments and the setting alone, never on other points. */
  Outcome trial(long runSeed, long filterIndex, long probes) {
    String identity = setting.experiment() + " " + setting.subject() + " " + setting.describe();
    long pointSeed = Hashes.ofLong(runSeed) ^ Hashes.ofChars(identity);
    long seed = Hashes.ofLong(pointSeed + filterIndex * Hashes.GOLDEN);
    Keys keys = source.draw(seed);
    LabFilter filter = build(keys, Hashes.ofLong(seed));
    long members = setting.members();
    return new Outcome(
        keys.hits(filter, setting.firstProbe(), probes),
        members - keys.hits(filter, setting.firstMember(), members),
        filter.predictedFpp(members),
        filter.sizeInBytes(),
        KitFilter.saturatedCounters(filter),
        KitFilter.stages(filter));
  }

  private LabFilter build(Keys keys, long seed) {
    try {
      return builder.build(keys, seed);
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new IllegalArgumentException(this + " cannot be built: " + e.getMessage(), e);
    }
  }

  /** The rough time of one trial. */
  double nanos(long probes) {
    double allocation = (double) setting.m() / 20;
    return allocation + nanosPerKey * (3.0 * (double) setting.firstProbe() + (double) probes);
  }

  @Override
  public String toString() {
    return setting.subject() + " at " + setting.describe();
  }
}
