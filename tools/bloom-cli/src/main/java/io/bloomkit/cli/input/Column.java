package io.bloomkit.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.TypeConversionException;

/**
 * The value of --column.
 *
 * @param number counts from 1, and is 0 if the text is a name
 */
public record Column(String text, int number) {
  public static Column parse(String text) {
    String value = text.strip();
    if (value.matches("0*[1-9]\\d{0,8}-?")) {
      return new Column(value, Integer.parseInt(value.replace("-", "")));
    } else if (value.matches("-?\\d*-?")) {
      throw new TypeConversionException("'" + text + "' is not a name or a number from 1");
    }
    return new Column(value, 0);
  }

  /** Returns whether each cell from this one on is a key. */
  public boolean isOpenEnded() {
    return number > 0 && text.endsWith("-");
  }

  /** Returns the indexes of the cells of a header that may be meant. */
  List<Integer> findIn(List<String> header) {
    return IntStream.range(0, header.size())
        .filter(i -> number == 0 ? isNamed(header.get(i)) : i == number - 1)
        .boxed()
        .toList();
  }

  boolean isNamed(String name) {
    return normalised(name).equalsIgnoreCase(normalised(text));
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
    return number > 0 ? text : "'" + text + "'";
  }
}
