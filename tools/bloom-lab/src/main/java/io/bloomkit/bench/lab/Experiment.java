package io.bloomkit.bench.lab;

import java.util.List;
import java.util.Locale;

/** The questions that the lab answers. */
public enum Experiment {
  REQUESTED("Measured against requested rate", "filters", "p"),
  LOAD("Rate against load", "filters", "p", "load"),
  VARIATION("Variation between filters", "filters", "p"),
  CLASSIC("The classic filter", "scheme", "m", "bits-per-key", "k"),
  MEMORY("Memory against rate", "filters", "p"),
  COUNTING(
      "The counting filter under removes",
      "p",
      "repeats",
      "turnover",
      "illegal-removes",
      "counter"),
  SCALABLE("The scalable filter across its stages", "p", "load", "growth", "tightening"),
  SPACE("Memory as a scalable filter grows", "p", "load", "growth", "tightening"),
  EXPIRING("The expiring filter through a burst", "p", "burst", "time"),
  HASH("Hash quality", "hashes", "p");

  private final String heading;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> options;

  Experiment(String heading, String... options) {
    this.heading = heading;
    this.options = List.of(options);
  }

  /** Returns its heading in a report. */
  public String heading() {
    return heading;
  }

  /** Returns whether it reads an option that chooses subjects or sets a {@link Parameter}. */
  public boolean reads(String option) {
    return option.equals("n") || options.contains(option);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
