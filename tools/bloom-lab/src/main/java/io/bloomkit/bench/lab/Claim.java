package io.bloomkit.bench.lab;

/** What a subject promises, and so what a verdict is about. A lost key violates every claim. */
public enum Claim {
  /** The mean rate is at most the requested one, however many keys were put. */
  AT_MOST_P("at most requested"),
  /** The mean rate is the predicted one. */
  AS_PREDICTED("as predicted"),
  /** {@link #AT_MOST_P} up to the capacity, and {@link #AS_PREDICTED} past it. */
  FIXED_SIZE("at most requested up to capacity");

  private final String text;

  Claim(String text) {
    this.text = text;
  }

  /** Returns the claim for a filter that holds this multiple of its capacity. */
  public Claim atLoad(double load) {
    if (this != FIXED_SIZE) {
      return this;
    }
    return load > 1 ? AS_PREDICTED : AT_MOST_P;
  }

  @Override
  public String toString() {
    return text;
  }
}
