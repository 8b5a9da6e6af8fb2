package io.bloomkit.internal.layout;

/** Argument checks whose errors give the value and the allowed range. NaN fails them all. */
public final class Checks {
  private Checks() {}

  public static void inRange(String name, long value, long min, long max) {
    if (value < min || value > max) {
      throw outOfRange(name, value, max == Long.MAX_VALUE ? "at least " + min : range(min, max));
    }
  }

  public static void between(String name, double value, double min, double max) {
    if (!(value >= min && value <= max)) {
      throw outOfRange(name, value, range(min, max));
    }
  }

  public static void keyCount(String name, long keys) {
    inRange(name, keys, 1, Long.MAX_VALUE);
  }

  /** People size a filter by {@code list.size()}, so an empty list must do. */
  public static long zeroAsOne(long keys) {
    return keys == 0 ? 1 : keys;
  }

  public static void rate(double fpp) {
    if (!(fpp > 0 && fpp < 1)) {
      throw outOfRange("fpp", fpp, "above 0 and below 1");
    }
  }

  private static String range(Object min, Object max) {
    return "from " + min + " to " + max;
  }

  private static IllegalArgumentException outOfRange(String name, Object value, String allowed) {
    return new IllegalArgumentException(name + " is " + value + ", but must be " + allowed);
  }
}
