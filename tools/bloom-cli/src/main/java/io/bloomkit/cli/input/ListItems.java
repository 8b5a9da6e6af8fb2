package io.bloomkit.cli.input;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads each line as one key. */
public final class ListItems implements Items {
  private final Lines lines;
  private final Quotes quotes;
  private final boolean hasComments;
  private final Consumer<String> objection;

  /** The delimiters that the file's name announces, until a line has shown one. */
  private String announced;

  /** A file with a table's name that has columns or quotes gets one objection. */
  public ListItems(Lines lines, @Nullable String comment, Consumer<String> objection) {
    this.lines = lines;
    this.quotes = new Quotes(comment);
    this.hasComments = comment != null;
    this.objection = objection;
    this.announced = lines.isNamed(".csv") ? ",;\t" : lines.isNamed(".tsv") ? "\t" : "";
  }

  @Override
  public @Nullable Item next() throws IOException {
    for (String line = lines.next(); line != null; line = lines.next()) {
      quotes.open = false;
      String key = hasComments ? quotes.scan(line, Delimiter.BLANKS) : line;
      if (key != null) {
        check(key);
        return new Item(line, List.of(key));
      }
    }
    return null;
  }

  private void check(String line) {
    // Only a key type that keeps a lone CR can have read such a list as a single line.
    if (lines.number() == 1 && lines.hasEnded() && line.lines().count() > 2) {
      throw new BadLine.Unskippable(
          "is the whole input, because its lines end with a lone CR, which this key type keeps."
              + " Convert them to LF, or use --keys text");
    } else if (announced.isEmpty()) {
      return;
    }
    boolean split = announced.chars().anyMatch(c -> line.indexOf(c) >= 0);
    if (split || line.startsWith("\"")) {
      announced = "";
      objection.accept(
          "has %s, first in line %s. Choose the keys with --column NAME or NUMBER"
              .formatted(split ? "columns" : "quotes", lines.number()));
    }
  }

  @Override
  public String place() {
    return "Line " + lines.number();
  }
}
