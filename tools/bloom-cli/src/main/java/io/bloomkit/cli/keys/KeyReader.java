package io.bloomkit.cli.keys;

import io.bloomkit.cli.input.BadLine;
import io.bloomkit.cli.input.Column;
import io.bloomkit.cli.input.Items;
import io.bloomkit.cli.input.Items.Item;
import io.bloomkit.cli.input.Lines;
import io.bloomkit.cli.input.Utf8;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Streams;
import io.bloomkit.internal.hash.Spaces;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Turns the items of a command's inputs into keys, and passes those on in batches. */
final class KeyReader<T> {
  private static final String BYTE_ORDER_MARK = Utf8.encode("\uFEFF");

  private final Coder<T> coder;
  private final Purpose purpose;
  private final Streams streams;
  private final KeyBatch.Sink sink;
  private final KeyBatch batch = new KeyBatch();
  private final @Nullable DigestLengthCheck digests;

  KeyReader(Coder<T> coder, Purpose purpose, Streams streams, KeyBatch.Sink sink) {
    this.coder = coder;
    this.purpose = purpose;
    this.streams = streams;
    this.sink = sink;
    this.digests = coder.type().isHex() ? new DigestLengthCheck() : null;
  }

  /** Is called before each wait for input, so that nothing is held back when that pauses. */
  void flush() throws IOException {
    batch.drainTo(sink);
  }

  /** Takes the columns by which the items were chosen, which a list has none of. */
  void read(Lines lines, Items items, List<Column> columns, boolean skipInvalid)
      throws IOException {
    BadLines badLines = new BadLines(lines, items, skipInvalid);
    long rows = 0;
    boolean allBlank = true;
    for (boolean more = true; more; ) {
      try {
        Item item = items.next();
        more = item != null;
        if (item != null && item.cells().isEmpty()) {
          printHeader(item, lines);
        } else if (item != null) {
          lines.checkDecoded(item.written());
          allBlank &= !add(item, columns);
          rows++;
        }
      } catch (BadLine e) {
        if (!badLines.skip(e)) {
          flush();
          throw badLines.failure(e);
        }
      }
    }
    flush();
    badLines.report(rows, streams);
    if (allBlank && rows > 0 && !columns.isEmpty() && !purpose.printsRows()) {
      throw new Failure(
          "Column %s is blank in every row of %s. Choose another with --column.",
          columns.get(0), lines.name);
    }
  }

  private void printHeader(Item header, Lines lines) {
    if (purpose.printsRows()) {
      // Without the mark that it wrote, Excel would misread the accents in the output.
      streams.out().printLine(lines.decoding.marked() ? BYTE_ORDER_MARK : "", header.written());
    }
  }

  /** Returns whether the item has a key that is not empty. */
  private boolean add(Item item, List<Column> columns) {
    List<String> cells = item.cells();
    int before = batch.size();
    boolean filled = false;
    if (cells.size() == 1 || columns.size() > 1) {
      filled = add(cells.size() == 1 ? cells.get(0) : joined(cells), item.written());
    } else {
      // A bad cell must leave none of its row's keys behind.
      cells.forEach(this::parse);
      for (String cell : cells) {
        filled |= add(cell, batch.size() == before ? item.written() : null);
      }
    }
    if (batch.size() == before && purpose.printsRows() && !columns.isEmpty()) {
      batch.addKeyless(item.written());
    }
    return filled;
  }

  private boolean add(String cell, @Nullable String row) {
    T key = parse(cell);
    if (key != null) {
      batch.add(coder.code().applyAsLong(key), purpose.printsRows() ? row : cell);
    }
    return key != null && !cell.isEmpty();
  }

  private @Nullable T parse(String cell) {
    T key = coder.type().parser().parse(cell);
    if (key != null && digests != null) {
      digests.check(cell, purpose != Purpose.DEDUPE);
    }
    return key;
  }

  /** The key of several cells is their row of CSV, which one can also type. */
  private String joined(List<String> cells) {
    StringJoiner key = new StringJoiner(",");
    for (String cell : cells) {
      String part = coder.type().verbatim() ? cell : Utf8.encode(Spaces.strip(Utf8.decode(cell)));
      key.add(
          part.contains(",") || part.contains("\"")
              ? '"' + part.replace("\"", "\"\"") + '"'
              : part);
    }
    return key.length() < cells.size() ? "" : key.toString();
  }
}
