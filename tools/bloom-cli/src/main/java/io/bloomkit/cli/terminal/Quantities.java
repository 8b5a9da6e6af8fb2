package io.bloomkit.cli.terminal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Counts, rates, sizes and times as people write them, alike in every locale. */
public final class Quantities {
  /**
   * Commas pass only in whole numbers with no unit: "1,500M" and "0,001" may hold a decimal one.
   */
  private static final Pattern QUANTITY =
      Pattern.compile(
          "([1-9]\\d{0,2}(?:,\\d{3})+$|(?:\\d[\\d_]*\\.?\\d*|\\.\\d+)(?:e[-+]?\\d{1,3})?) ?(\\D*)");

  private static final String[] BYTE_UNITS = {"KiB", "MiB", "GiB", "TiB"};

  private Quantities() {}

  public static final class Count implements ITypeConverter<Long> {
    private static final Map<String, Double> UNITS =
        Map.of("", 1.0, "k", 1e3, "m", 1e6, "g", 1e9, "b", 1e9);

    @Override
    public Long convert(String text) {
      String expected = "a whole number from 1 to 1e18, such as 5000, 10M or 1e9";
      BigDecimal value = parse(text, UNITS, expected);
      // "1.000" is one to some people and a thousand to others.
      if (value.stripTrailingZeros().scale() > 0 || text.strip().matches("\\d+\\.\\d{3}")) {
        throw invalid(text, expected);
      }
      return positiveLong(value, text, expected);
    }
  }

  public static final class Rate implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      String expected = "a rate above 0 and below 1, such as 0.01, 1% or 1e-6";
      double rate = parse(text, Map.of("", 1.0, "%", 0.01), expected).doubleValue();
      if (!(rate > 0 && rate < 1)) {
        throw invalid(text, expected);
      }
      return rate;
    }
  }

  public static final class Bytes implements ITypeConverter<Long> {
    private static final Map<String, Double> UNITS =
        Map.ofEntries(
            Map.entry("", 1.0),
            Map.entry("b", 1.0),
            Map.entry("kb", 1e3),
            Map.entry("mb", 1e6),
            Map.entry("gb", 1e9),
            Map.entry("k", 0x1p10),
            Map.entry("m", 0x1p20),
            Map.entry("g", 0x1p30),
            Map.entry("kib", 0x1p10),
            Map.entry("mib", 0x1p20),
            Map.entry("gib", 0x1p30));

    @Override
    public Long convert(String text) {
      String expected = "a size such as 4096, 512MiB or 2GB";
      return positiveLong(parse(text, UNITS, expected), text, expected);
    }
  }

  public static final class Time implements ITypeConverter<Duration> {
    private static final Map<String, Double> MILLIS =
        Map.of("ms", 1.0, "s", 1e3, "m", 6e4, "min", 6e4, "h", 3.6e6, "d", 8.64e7, "w", 6.048e8);

    @Override
    public Duration convert(String text) {
      String expected = "a time with its unit, such as 500ms, 30s, 15m, 24h or 7d";
      // A capital M could be meant as months.
      if (text.strip().endsWith("M")) {
        throw invalid(text, expected);
      }
      BigDecimal millis = parse(text, MILLIS, expected).setScale(0, RoundingMode.CEILING);
      return Duration.ofMillis(positiveLong(millis, text, expected));
    }
  }

  private static BigDecimal parse(String text, Map<String, Double> units, String expected) {
    Matcher matcher = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
    Double unit = matcher.matches() ? units.get(matcher.group(2)) : null;
    if (unit == null) {
      throw invalid(text, expected);
    }
    return new BigDecimal(matcher.group(1).replaceAll("[_,]", ""))
        .multiply(BigDecimal.valueOf(unit));
  }

  private static long positiveLong(BigDecimal value, String text, String expected) {
    if (value.doubleValue() < 1 || value.doubleValue() > 1e18) {
      throw invalid(text, expected);
    }
    return value.longValue();
  }

  private static TypeConversionException invalid(String text, String expected) {
    return new TypeConversionException("'" + text + "' is not " + expected);
  }

  public static String formatCount(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String formatKeys(long count) {
    return formatCount(count) + (count == 1 ? " key" : " keys");
  }

  public static String formatBytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int unit = Math.min(BYTE_UNITS.length, (63 - Long.numberOfLeadingZeros(bytes)) / 10);
    return String.format(
        Locale.ROOT, "%.1f %s", Math.scalb((double) bytes, -10 * unit), BYTE_UNITS[unit - 1]);
  }

  /** Uses the largest unit that gives a whole number, in a form that {@link Time} reads. */
  public static String formatTime(Duration time) {
    for (String unit : List.of("d", "h", "m", "s")) {
      long millis = Objects.requireNonNull(Time.MILLIS.get(unit)).longValue();
      if (time.toMillis() % millis == 0) {
        return time.toMillis() / millis + unit;
      }
    }
    return time.toMillis() + "ms";
  }

  /** Gives three significant digits, in a form that {@link Rate} reads. */
  public static String formatRate(double rate) {
    BigDecimal rounded = BigDecimal.valueOf(rate).round(new MathContext(3)).stripTrailingZeros();
    if (rate == 0 || rate >= 1e-5) {
      return rounded.movePointRight(2).toPlainString() + "%";
    }
    int exponent = rounded.precision() - rounded.scale() - 1;
    return rounded.movePointLeft(exponent).toPlainString() + "e" + exponent;
  }
}
