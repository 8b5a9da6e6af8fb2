package io.bloomkit.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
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
    List<Integer> found = new ArrayList<>();
    for (int i = 0; i < header.size(); i++) {
      if (normalised(header.get(i)).equalsIgnoreCase(normalised(name))) {
        found.add(i);
      }
    }
    return found;
  }

  /**
   * Composes accents, and makes no-break spaces plain. ASCII is spared loading Unicode's tables.
   */
  private static String normalised(String text) {
    boolean ascii = text.getBytes(UTF_8).length == text.length();
    return ascii ? text : Normalizer.normalize(text, Normalizer.Form.NFKC);
  }

  @Override
  public String toString() {
    return name == null ? Integer.toString(number) : "'" + name + "'";
  }
}
