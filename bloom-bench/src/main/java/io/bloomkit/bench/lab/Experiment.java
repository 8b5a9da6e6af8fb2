package io.bloomkit.bench.lab;

import java.util.List;
import java.util.Locale;

/** The questions that the lab answers. */
public enum Experiment {
  /** Measured against requested rate. */
  REQUESTED("filters", "p"),
  /** Rate against load, past capacity. */
  LOAD("filters", "p", "load"),
  /** The classic layout's rate against k and against bits per key. */
  CLASSIC("m", "bits-per-key", "k"),
  /** Memory against rate. */
  MEMORY("filters", "p"),
  /** The counting filter under churn and under illegal removes. */
  COUNTING("p"),
  /** The scalable filter's rate and memory across its stages. */
  SCALABLE("p", "load"),
  /** The standard filter's rate with other hash functions. */
  HASH("hashes", "p");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> options;

  Experiment(String... options) {
    this.options = List.of(options);
  }

  /** Whether it reads an option that not all experiments read. */
  boolean uses(String option) {
    return options.contains(option);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
