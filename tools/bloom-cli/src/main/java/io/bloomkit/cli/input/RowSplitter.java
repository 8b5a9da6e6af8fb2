package io.bloomkit.cli.input;

import org.jspecify.annotations.Nullable;

/*
 * A CSV library reads chars, so it copies each row twice, which costs more than all the rest of a
 * build. The usual row needs no change: each of its cells is bare, or lies between two quotes with
 * none inside. Such a row is split where it lies. Any other row goes to CsvParser, and a property
 * test holds the two ways equal.
 */

/** Splits rows into cells at one delimiter. */
final class RowSplitter {
  private static final byte QUOTE = '"';

  private final Lines lines;
  private final byte[] bytes;
  private final Cells cells;
  private final Delimiter delimiter;
  private final char separator;
  private @Nullable CsvParser parser;

  RowSplitter(Lines lines, Delimiter delimiter, Cells cells) {
    this.lines = lines;
    this.bytes = lines.bytes();
    this.cells = cells;
    this.delimiter = delimiter;
    this.separator = delimiter.character().charAt(0);
  }

  Delimiter delimiter() {
    return delimiter;
  }

  /**
   * Splits the row that starts with the current line, and leaves the cursor on its last line.
   * Returns false if the rest of the row has not arrived, and leaves the cursor before it.
   */
  boolean split() {
    cells.clear();
    if (separator == ' ') {
      splitAtBlanks(lines.start(), lines.end());
      return true;
    } else if (separator < 0x80 && splitInPlace(lines.start(), lines.end())) {
      return true;
    }
    cells.clear();
    if (parser == null) {
      parser = new CsvParser(lines, delimiter, cells);
    }
    return parser.parse();
  }

  private boolean splitInPlace(int start, int end) {
    for (int cell = start; ; ) {
      int stop = Math.min(end, Ascii.nextOf(bytes, cell, end, (byte) separator, QUOTE));
      if (stop == end || bytes[stop] != QUOTE) {
        cells.add(cell, stop);
      } else {
        int closing = closingQuote(stop, end);
        if (stop != cell || closing >= end) {
          return false;
        }
        cells.add(cell + 1, closing);
        stop = closing + 1;
      }
      if (stop == end) {
        return true;
      } else if (bytes[stop] != separator) {
        return false;
      }
      cell = stop + 1;
    }
  }

  /** Logs and hosts files are not CSV, so here a quote that encloses no whole cell is just text. */
  private void splitAtBlanks(int start, int end) {
    for (int i = start; i < end; i++) {
      if (!isBlank(bytes[i])) {
        int cell = i;
        int closing = bytes[cell] == QUOTE ? closingQuote(cell, end) : end;
        if (closing < end && (closing + 1 == end || isBlank(bytes[closing + 1]))) {
          i = closing + 1;
          cells.add(cell + 1, closing);
        } else {
          i = Math.min(end, Ascii.nextOf(bytes, cell, end, (byte) ' ', (byte) '\t'));
          cells.add(cell, i);
        }
      }
    }
  }

  private int closingQuote(int opening, int end) {
    return Ascii.nextOf(bytes, opening + 1, end, QUOTE, QUOTE);
  }

  static boolean isBlank(byte b) {
    return b == ' ' || b == '\t';
  }
}
