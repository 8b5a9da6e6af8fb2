package io.bloomkit.bench.lab;

import java.util.Locale;

/** How a classic filter derives a key's k positions, for i from 0 to k - 1. */
public enum Scheme {
  /** A hash of its own for each position, as in bloomkit's classic layout. */
  INDEPENDENT("classic"),
  /** h1 + i h2 (mod m), from Kirsch and Mitzenmacher. */
  DOUBLE("double hashing"),
  /** h1 + i h2 + (i^3 - i) / 6 (mod m), from Dillinger and Manolios. */
  ENHANCED("enhanced double hashing");

  private final String subject;

  Scheme(String subject) {
    this.subject = subject;
  }

  /** Returns the name that tables and plots give its filter. */
  public String subject() {
    return subject;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
