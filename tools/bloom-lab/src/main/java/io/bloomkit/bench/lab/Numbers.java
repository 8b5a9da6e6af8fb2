package io.bloomkit.bench.lab;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Writes numbers alike in every locale and on every JDK, and checks those of options. */
public final class Numbers {
  private Numbers() {}

  /** Returns three significant digits, for people. */
  public static String brief(double value) {
    return digits(value, 3);
  }

  /** Returns at most this many significant digits, or nothing for NaN. */
  public static String digits(double value, int digits) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "" : Double.toString(value);
    }
    BigDecimal rounded = new BigDecimal(value).round(new MathContext(digits)).stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    return exponent >= -3 && exponent < 7
        ? rounded.toPlainString()
        : rounded.scaleByPowerOfTen(-exponent).toPlainString() + "e" + exponent;
  }

  /** Returns a method's argument, or refuses it under the method's name. */
  static double checked(String method, double value, double min, double max, boolean whole) {
    if (value >= min && value <= max && (!whole || value == Math.rint(value))) {
      return value;
    }
    throw new IllegalArgumentException(
        "%s is %s, but must be %sfrom %s to %s"
            .formatted(
                method,
                Double.isNaN(value) ? "NaN" : digits(value, 12),
                whole ? "a whole number " : "",
                digits(min, 12),
                digits(max, 12)));
  }

  /** Returns a whole number with thousands separators. */
  public static String count(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }
}
