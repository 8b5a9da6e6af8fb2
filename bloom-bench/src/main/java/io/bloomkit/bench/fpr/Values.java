package io.bloomkit.bench.fpr;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** One item of a numeric option: a number, or a range such as 1..8, 8..16:2 or 1e-1..1e-6:x10. */
record Values(List<Double> numbers) {
  private static final int MAX_VALUES = 1000;
  private static final Pattern RANGE = Pattern.compile("(.+?)\\.\\.(.+?)(?::(x?)(.+))?");
  private static final Pattern THOUSANDS_GROUP = Pattern.compile("0\\d+");

  static Values parse(String text) {
    Matcher range = RANGE.matcher(text);
    if (!range.matches()) {
      return new Values(List.of(number(text).doubleValue()));
    }
    BigDecimal from = number(range.group(1));
    BigDecimal to = number(range.group(2));
    BigDecimal step = range.group(4) == null ? BigDecimal.ONE : number(range.group(4));
    boolean multiply = "x".equals(range.group(3));
    List<Double> numbers = new ArrayList<>();
    for (BigDecimal value = from.min(to); value.compareTo(from.max(to)) <= 0; ) {
      numbers.add(value.doubleValue());
      BigDecimal next =
          multiply
              ? value.multiply(step, MathContext.DECIMAL64)
              : value.add(step, MathContext.DECIMAL64);
      if (next.compareTo(value) <= 0 || numbers.size() > MAX_VALUES) {
        throw badRange(text, "does not end within " + MAX_VALUES + " values");
      }
      value = next;
    }
    if (numbers.size() == 1 && from.compareTo(to) != 0) {
      throw badRange(text, "steps past its end at once");
    }
    return new Values(numbers);
  }

  /** Reads 0.01, 1e-2 or 1%. */
  static BigDecimal number(String text) {
    String digits = text.strip();
    if (THOUSANDS_GROUP.matcher(digits).matches()) {
      throw new TypeConversionException(
          "'"
              + text
              + "' looks like part of a number, but commas separate values. Write 10000 or 0.01.");
    }
    try {
      return digits.endsWith("%")
          ? new BigDecimal(digits.substring(0, digits.length() - 1).strip()).scaleByPowerOfTen(-2)
          : new BigDecimal(digits);
    } catch (NumberFormatException e) {
      throw new TypeConversionException("'" + text + "' is not a number such as 1000, 1e-3 or 1%");
    }
  }

  static double[] flatten(List<Values> items) {
    return items.stream().flatMap(item -> item.numbers.stream()).mapToDouble(x -> x).toArray();
  }

  private static TypeConversionException badRange(String text, String fault) {
    return new TypeConversionException(
        "'" + text + "' " + fault + ". Give a step, as in 8..16:2 or 1e-1..1e-6:x10.");
  }
}
