package io.bloomkit.cli.input;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** What separates the cells of a row: one character, where a space stands for runs of blanks. */
public record Delimiter(String character) {
  static final Delimiter COMMA = new Delimiter(",");

  /** The delimiters that are recognised without being named. */
  static final String USUAL = ",;\t";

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
    return new Delimiter(character);
  }

  /** Returns the usual delimiters that stand outside quotes in the row that the line starts. */
  static List<Delimiter> usedBy(Lines lines) {
    boolean[] used = new boolean[USUAL.length()];
    boolean quoted = false;
    boolean atCellStart = true;
    for (int i = lines.start(); i < lines.limit(); i++) {
      byte b = lines.bytes()[i];
      if (quoted || (b == '"' && atCellStart)) {
        quoted ^= b == '"';
      } else if (b == '\n' || b == '\r') {
        break;
      } else if (USUAL.indexOf(b) >= 0) {
        used[USUAL.indexOf(b)] = true;
        atCellStart = true;
      } else if (b != ' ') {
        // A quote in the middle of a cell, as in 5" disk, opens nothing.
        atCellStart = false;
      }
    }
    List<Delimiter> found = new ArrayList<>();
    for (int i = 0; i < used.length; i++) {
      if (used[i]) {
        found.add(new Delimiter(USUAL.substring(i, i + 1)));
      }
    }
    return found;
  }

  boolean isBlanks() {
    return character.equals(" ");
  }

  /** Returns the value of --delimiter as one types it into a shell. */
  @Override
  public String toString() {
    return character.equals("\t") ? "tab" : isBlanks() ? "space" : "'" + character + "'";
  }
}
