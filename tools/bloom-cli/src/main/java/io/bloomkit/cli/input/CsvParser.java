package io.bloomkit.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.Reader;
import java.util.Iterator;

/*
 * FastCSV gets each byte as one char, so a cell keeps its bytes whether or not they are valid text.
 * It gets one line at a time, and asks for another only inside quotes. So when it has parsed a row,
 * the cursor is on that row's last line, and the row can be printed as it was written.
 */

/** Parses one row at a time with FastCSV. */
final class CsvParser {
  private final Lines lines;
  private final byte[] bytes;
  private final Delimiter delimiter;
  private final Cells cells;
  private Iterator<Cells> rows;

  /** The next byte of the current line for the library. One past the end stands for the LF. */
  private int position;

  /** Where the next cell is copied to. */
  private int free;

  private boolean outOfLines;

  CsvParser(Lines lines, Delimiter delimiter, Cells cells) {
    this.lines = lines;
    this.bytes = lines.bytes();
    this.delimiter = delimiter;
    this.cells = cells;
    this.rows = newReader();
  }

  private Iterator<Cells> newReader() {
    return CsvReader.builder()
        .fieldSeparator(new String(delimiter.character().getBytes(UTF_8), ISO_8859_1))
        .trimWhitespacesAroundQuotes(true)
        .skipEmptyLines(false)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .build(new CellCopier(), new LineFeeder())
        .iterator();
  }

  /** As {@link RowSplitter#split}. */
  boolean parse() {
    int start = lines.start();
    long number = lines.number();
    position = start;
    free = start + Lines.SPARE;
    outOfLines = false;
    try {
      rows.next();
    } catch (CsvParseException e) {
      rows = newReader();
      throw lines.number() == number
          ? new BadLine("has text after a closing quote. Double each quote inside a quoted cell")
          : unclosed();
    }
    if (outOfLines ? lines.ended() : lines.end() - start > Lines.MAX_BYTES) {
      throw unclosed();
    } else if (outOfLines) {
      rows = newReader();
      lines.rewind(start, number);
    }
    return !outOfLines;
  }

  private static BadLine unclosed() {
    return new BadLine.Unskippable(
        "opens a quote that does not close at the end of a cell, within 1 MiB. Close it, and double"
            + " each quote inside a quoted cell");
  }

  private final class LineFeeder extends Reader {
    @Override
    public int read(char[] into, int offset, int length) {
      if (position > lines.end()) {
        outOfLines = !lines.next();
        if (outOfLines) {
          return -1;
        }
        position = lines.start();
      }
      int count = Math.min(length, lines.end() + 1 - position);
      for (int i = 0; i < count; i++) {
        into[offset + i] = (char) (bytes[position + i] & 0xff);
      }
      position += count;
      if (position > lines.end()) {
        into[offset + count - 1] = '\n';
      }
      return count;
    }

    @Override
    public void close() {}
  }

  private final class CellCopier extends AbstractBaseCsvCallbackHandler<Cells> {
    @Override
    protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
      for (int i = 0; i < length; i++) {
        bytes[free + i] = (byte) chars[offset + i];
      }
      cells.add(free, free + length);
      free += length;
    }

    @Override
    protected Cells buildRecord() {
      return cells;
    }
  }
}
