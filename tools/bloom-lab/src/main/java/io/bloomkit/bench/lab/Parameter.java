package io.bloomkit.bench.lab;

import java.util.Locale;

/** The numbers that an experiment can sweep. Each is an option, and can be a plot's x axis. */
public enum Parameter {
  N("n, the capacity", 1, 1e9, true),
  P("requested rate", Parameter.MIN_RATE, 0.999999, false),
  M("m, the size in bits", 1, 1e11, true),
  BITS_PER_KEY("m/n, the bits for each key", 0.1, 100, false),
  K("k, the bits set by each key", 1, 255, true),
  LOAD("load, the keys held / n", 0.001, 1e6, false),
  GROWTH("growth, a stage's capacity / the one before", 1.25, 64, false),
  TIGHTENING("tightening, a stage's rate / the one before", 0.1, 0.99, false),
  REPEATS("repeats, the puts of every 100th key", 1, 1000, true),
  TURNOVER("turnover, times that all keys were replaced", 0, 1000, true),
  ILLEGAL_REMOVES("removes of absent keys / n", 0, 1000, false),
  BURST("burst, the keys that arrive / the usual", 1, 1e4, false),
  TIME("time, in windows", 0.001, 1000, false),
  COUNTER("j, a counter's value", 1, 15, true);

  /** No lower rate can be measured in a week. */
  public static final double MIN_RATE = 1e-12;

  private final String meaning;
  private final double min;
  private final double max;
  private final boolean whole;

  Parameter(String meaning, double min, double max, boolean whole) {
    this.meaning = meaning;
    this.min = min;
    this.max = max;
    this.whole = whole;
  }

  /** Returns the words for an axis or a help text. */
  public String meaning() {
    return meaning;
  }

  /** Returns whether it takes only whole numbers. */
  public boolean isWhole() {
    return whole;
  }

  /** Returns one of its values as text. */
  public String format(double value) {
    return whole ? Long.toString((long) value) : Numbers.digits(value, 6);
  }

  /** Returns the method of {@link Lab} that sets it, as messages name it. */
  public String method() {
    return switch (this) {
      case N, P, M, K, LOAD -> this + "()";
      case BITS_PER_KEY -> "bitsPerKey()";
      default -> "sweep(" + name() + ")";
    };
  }

  double checked(double value) {
    return Numbers.checked(method(), value, min, max, whole);
  }

  /** Returns the option's name, without the dashes. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
