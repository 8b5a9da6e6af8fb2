package io.bloomkit.cli.input;

import java.text.Normalizer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/**
 * The value of --column.
 *
 * @param number counts from 1, and is 0 if the column has a name
 */
public record Column(@Nullable String name, int number) {
  public static Column parse(String text) {
    String value = text.strip();
    if (value.matches("0*[1-9]\\d{0,8}")) {
      return new Column(null, Integer.parseInt(value));
    } else if (value.matches("-?\\d*")) {
      throw new TypeConversionException("'" + text + "' is not a name or a number from 1");
    }
    return new Column(value, 0);
  }

  /** Returns the indexes of the cells of a header that may be meant. */
  List<Integer> findIn(List<String> header) {
    if (name == null) {
      return number <= header.size() ? List.of(number - 1) : List.of();
    }
    String wanted = composed(name);
    return IntStream.range(0, header.size())
        .filter(i -> composed(header.get(i)).equalsIgnoreCase(wanted))
        .boxed()
        .toList();
  }

  private static String composed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  @Override
  public String toString() {
    return name == null ? Integer.toString(number) : "'" + name + "'";
  }
}
