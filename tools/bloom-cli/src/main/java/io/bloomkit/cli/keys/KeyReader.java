package io.bloomkit.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.cli.input.Ascii;
import io.bloomkit.cli.input.BadLine;
import io.bloomkit.cli.input.ColumnCheck;
import io.bloomkit.cli.input.Lines;
import io.bloomkit.cli.input.Rows;
import io.bloomkit.cli.terminal.Output;
import io.bloomkit.cli.terminal.Streams;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the key in each line or row of one input. It passes on a batch after every read, so nothing
 * is held back when the input pauses.
 */
final class KeyReader {
  private static final Output.Label BYTE_ORDER_MARK = Output.Label.of("\uFEFF");

  private final Lines lines;
  private final LineCoder coder;
  private final Purpose purpose;
  private final Streams streams;
  private final KeyBatch batch;
  private final BadLines badLines;
  private final byte @Nullable [] comment;
  private final @Nullable Rows rows;
  private @Nullable ColumnCheck columnCheck;

  KeyReader(Lines lines, KeyFiles options, LineCoder coder, Purpose purpose, Streams streams) {
    this.lines = lines;
    this.coder = coder;
    this.purpose = purpose;
    this.streams = streams;
    batch = new KeyBatch(lines.bytes(), KeyBatch.CAPACITY);
    badLines = new BadLines(lines, options.skipInvalid);
    comment = options.comment == null ? null : options.comment.getBytes(UTF_8);
    if (options.column != null) {
      rows = new Rows(lines, options.column, options.header, options.delimiter);
    } else {
      rows = null;
      if (!options.wholeLine && purpose != Purpose.DEDUPE && coder.type().takesAnyText()) {
        columnCheck = new ColumnCheck(lines, purpose == Purpose.BUILD, streams::note);
      }
    }
  }

  void readAll(KeyBatch.Sink sink) throws IOException {
    long keys = 0;
    try {
      while (lines.fill()) {
        takeBuffered();
        keys += batch.size();
        batch.drainTo(sink);
      }
      if (rows != null) {
        rows.finish();
      }
    } catch (BadLine e) {
      batch.drainTo(sink);
      throw badLines.failure(lineNumber(), e);
    }
    if (columnCheck != null) {
      columnCheck.finish();
    }
    badLines.report(keys, streams);
  }

  private void takeBuffered() {
    while (lines.next()) {
      if (comment != null && isComment(comment)) {
        continue;
      }
      try {
        if (rows == null) {
          takeLine();
        } else if (!takeRow(rows)) {
          return;
        }
      } catch (BadLine e) {
        if ((rows != null && rows.beforeHeader()) || !badLines.skip(lineNumber(), e)) {
          throw e;
        }
      }
    }
  }

  private long lineNumber() {
    return rows == null ? lines.number() : rows.number();
  }

  private boolean isComment(byte[] prefix) {
    int from = lines.start();
    if (rows != null && rows.ignoresIndentation()) {
      byte[] bytes = lines.bytes();
      while (from < lines.end() && (bytes[from] == ' ' || bytes[from] == '\t')) {
        from++;
      }
    }
    return lines.startsWith(prefix, from);
  }

  private void takeLine() {
    if (!lines.plain()) {
      checkUnusualLine();
    }
    coder.add(batch, lines.start(), lines.end(), lines.plain());
    if (columnCheck != null && !columnCheck.inspect()) {
      columnCheck = null;
    }
  }

  private void checkUnusualLine() {
    lines.checkDecoded(lines.start(), lines.end());
    // Only a key type that keeps a lone CR can have read such a list as a single line.
    if (lines.number() == 1 && lines.ended() && lines.text().lines().count() > 2) {
      throw new BadLine.Unskippable(
          "is the whole input, because its lines end with a lone CR, which this key type keeps."
              + " Convert them to LF, or use --keys text");
    }
  }

  /** Returns false if the rest of the row has not arrived. */
  private boolean takeRow(Rows table) {
    Rows.Kind kind = table.read();
    if (kind == Rows.Kind.DATA) {
      takeCell(table);
    } else if (kind == Rows.Kind.HEADER && purpose.printsRows()) {
      // Without the mark that it wrote, Excel would misread the accents in the output.
      Output.Label mark = lines.decoding().marked() ? BYTE_ORDER_MARK : Output.NO_LABEL;
      streams.out().printLine(mark, lines.bytes(), table.start(), table.end());
    }
    return kind != Rows.Kind.INCOMPLETE;
  }

  private void takeCell(Rows table) {
    int start = table.keyStart();
    int end = table.keyEnd();
    int before = batch.size();
    boolean plainRow = lines.plain() && table.start() == lines.start();
    coder.add(batch, start, end, plainRow || Ascii.nextUnusual(lines.bytes(), start, end) >= end);
    if (purpose.printsRows()) {
      if (batch.size() == before) {
        batch.addKeyless(table.start(), table.end());
      } else {
        batch.setLastBounds(table.start(), table.end());
      }
    }
  }
}
