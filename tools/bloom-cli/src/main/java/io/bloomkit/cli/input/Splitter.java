package io.bloomkit.cli.input;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import java.io.Reader;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits rows into cells at one delimiter. */
final class Splitter {
  /**
   * Logs and hosts files are not CSV, so there a quote that encloses no whole cell is just text.
   */
  private static final Pattern BETWEEN_BLANKS = Pattern.compile("\"([^\"]*)\"(?![^ \t])|[^ \t]+");

  final Delimiter delimiter;
  private @Nullable Iterator<CsvRecord> parser;

  // FastCSV gets one row at a time, so that it never waits for input, and can start anew after an
  // error.
  private String row = "";
  private int position;

  private int[] starts = new int[16];

  Splitter(Delimiter delimiter) {
    this.delimiter = delimiter;
  }

  /** Takes a whole row, whose lines are joined by LF. The cells are valid until the next call. */
  List<String> split(String text) {
    if (delimiter.isBlanks()) {
      List<String> cells = new ArrayList<>();
      for (Matcher cell = BETWEEN_BLANKS.matcher(text); cell.find(); ) {
        cells.add(cell.group(cell.start(1) < 0 ? 0 : 1));
      }
      return cells;
    } else if (delimiter.character().length() == 1 && text.indexOf('"') < 0) {
      return withoutQuotes(text, delimiter.character().charAt(0));
    }
    row = text;
    position = 0;
    try {
      parser = parser == null ? newParser() : parser;
      List<String> cells = parser.next().getFields();
      if (position == text.length() + 1) {
        return cells;
      }
    } catch (CsvParseException e) {
      if (text.indexOf('\n') < 0) {
        parser = null;
        throw new BadLine("has text after a closing quote. Double each quote inside a quoted cell");
      }
    }
    parser = null;
    throw unclosed();
  }

  /** Copies only the cells that are asked for, which halves the time for the usual table. */
  private List<String> withoutQuotes(String text, char separator) {
    int count = 1;
    for (int at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, at + 1)) {
      starts = count + 1 < starts.length ? starts : Arrays.copyOf(starts, 2 * starts.length);
      starts[count++] = at + 1;
    }
    starts[count] = text.length() + 1;
    int size = count;
    return new AbstractList<>() {
      @Override
      public String get(int index) {
        return text.substring(starts[index], starts[index + 1] - 1);
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  static BadLine unclosed() {
    return new BadLine.Unskippable(
        "opens a quote that does not close at the end of a cell, within 1 MiB. Close it, and double"
            + " each quote inside a quoted cell");
  }

  private Iterator<CsvRecord> newParser() {
    return CsvReader.builder()
        .fieldSeparator(delimiter.character())
        .trimWhitespacesAroundQuotes(true)
        .skipEmptyLines(false)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .build(CsvRecordHandler.builder().maxFields(Lines.MAX_BYTES + 1).build(), new RowFeeder())
        .iterator();
  }

  /** Gives a line at a time, so that the position shows where the library has ended the row. */
  private final class RowFeeder extends Reader {
    @Override
    public int read(char[] into, int offset, int length) {
      if (position > row.length()) {
        position = Integer.MAX_VALUE;
        return -1;
      }
      int feed = row.indexOf('\n', position);
      int count = Math.min(length, (feed < 0 ? row.length() : feed) - position);
      row.getChars(position, position + count, into, offset);
      if (count < length) {
        into[offset + count++] = '\n';
      }
      position += count;
      return count;
    }

    @Override
    public void close() {}
  }
}
