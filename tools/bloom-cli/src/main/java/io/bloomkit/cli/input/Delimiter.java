package io.bloomkit.cli.input;

import java.util.List;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** What separates the cells of a row, as {@link Utf8}. A space stands for runs of blanks. */
public record Delimiter(String character) {
  static final Delimiter BLANKS = new Delimiter(" ");

  /** The delimiters that are recognised without being named. */
  static final List<Delimiter> USUAL =
      List.of(new Delimiter(","), new Delimiter(";"), new Delimiter("\t"));

  /** Stands for any of those, until one has been chosen. */
  static final Delimiter UNKNOWN = new Delimiter(",;\t");

  public static Delimiter named(String name) {
    String character =
        switch (name.toLowerCase(Locale.ROOT)) {
          case "tab", "\\t" -> "\t";
          case "space" -> " ";
          default -> name;
        };
    if (character.length() != 1 || "\"\r\n".contains(character)) {
      throw new TypeConversionException(
          "'" + name + "' is not tab, space, or one character other than a quote");
    }
    return new Delimiter(Utf8.encode(character));
  }

  boolean separates(char c) {
    return character.indexOf(c) >= 0 || (c == '\t' && isBlanks());
  }

  /** A tab that separates cells is no blank, since the cell after it may start with anything. */
  boolean isBlank(char c) {
    return c == ' ' || (c == '\t' && character.indexOf(c) < 0);
  }

  boolean isBlanks() {
    return character.equals(" ");
  }

  /** Returns the value of --delimiter as one types it into a shell. */
  @Override
  public String toString() {
    return character.equals("\t")
        ? "tab"
        : isBlanks() ? "space" : "'" + Utf8.decodeLeniently(character) + "'";
  }
}
