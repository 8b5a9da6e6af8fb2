package io.bloomkit.cli.input;

import static java.util.stream.Collectors.joining;

import io.bloomkit.internal.hash.Spaces;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads lines as the rows of a table: finds its delimiter, its header, and each row's keys. */
public final class Rows implements Items {
  private static final int MAX_TITLES = 20;
  private static final int MAX_LISTED_COLUMNS = 30;
  private static final int MAX_LISTED_CHARS = 40;

  private final Lines lines;
  private final Quotes quotes;
  private final List<Column> columns;
  private final int[] indexes;

  private Splitter splitter;
  private boolean delimiterKnown;
  private boolean beforeHeader;

  /** A wider row has a delimiter inside a cell, so its key may have moved to another column. */
  private int maxWidth = Integer.MAX_VALUE;

  // The latest row: its first line's number, and its text as written, to parse, and outside quotes.
  private long number;
  private String written = "";
  private String row = "";
  private String outside = "";

  public Rows(
      Lines lines,
      List<Column> columns,
      boolean header,
      @Nullable Delimiter delimiter,
      @Nullable String comment) {
    this.lines = lines;
    this.quotes = new Quotes(comment);
    this.columns = columns;
    this.indexes = columns.stream().mapToInt(column -> column.number() - 1).toArray();
    this.splitter = new Splitter(delimiter == null ? Delimiter.USUAL.get(0) : delimiter);
    this.delimiterKnown = delimiter != null;
    this.beforeHeader = header || columns.stream().anyMatch(column -> column.number() == 0);
  }

  @Override
  public @Nullable Item next() throws IOException {
    if (beforeHeader) {
      return header();
    }
    List<String> cells = nextCells();
    if (cells == null) {
      return null;
    } else if (cells.size() > maxWidth && width(cells) > maxWidth) {
      throw new BadLine(
          ("has %s columns when split at %s, but the table starts with %s. Put quotes around a cell"
                  + " that holds the delimiter, or see --delimiter and --comment")
              .formatted(width(cells), splitter.delimiter, maxWidth));
    }
    String[] chosen = new String[indexes.length];
    for (int i = 0; i < chosen.length; i++) {
      if (indexes[i] >= cells.size()) {
        throw new BadLine(
            ("has no column %s, only %s. Give --delimiter space for columns between blanks, or"
                    + " --comment for lines that are not rows")
                .formatted(
                    columns.get(i),
                    cells.size() == 1 ? "column 1" : "columns 1 to " + cells.size()));
      }
      chosen[i] = cells.get(indexes[i]);
    }
    boolean openEnded = columns.get(0).isOpenEnded();
    if (!delimiterKnown && !openEnded) {
      maxWidth = cells.size() == 1 ? 1 : maxWidth;
    }
    delimiterKnown |= cells.size() > 1 && maxWidth > 1;
    return new Item(
        written,
        openEnded
            ? cells.subList(indexes[0], Math.max(indexes[0] + 1, width(cells)))
            : Arrays.asList(chosen));
  }

  /** Returns the cells of the next row that is not blank, or null at the end. */
  private @Nullable List<String> nextCells() throws IOException {
    while (readRow()) {
      // Excel's note of the delimiter.
      if (number == 1 && Utf8.decodeLeniently(row).matches("sep=[^\"]")) {
        splitter = delimiterKnown ? splitter : new Splitter(new Delimiter(row.substring(4)));
        delimiterKnown = true;
        continue;
      }
      splitter = delimiterKnown ? splitter : chooseSplitter();
      List<String> cells = splitter.split(row);
      if (width(cells) > 0) {
        return cells;
      }
    }
    return null;
  }

  private boolean readRow() throws IOException {
    Delimiter delimiter = delimiterKnown ? splitter.delimiter : Delimiter.UNKNOWN;
    String content = null;
    while (content == null) {
      String line = lines.next();
      if (line == null) {
        return false;
      }
      written = line;
      quotes.open = false;
      content = quotes.scan(line, delimiter);
    }
    number = lines.number();
    row = content;
    outside = quotes.outside;
    if (quotes.open && !delimiter.isBlanks()) {
      readFurtherLines(delimiter);
    }
    written = lines.withReturn(written);
    return true;
  }

  private void readFurtherLines(Delimiter delimiter) throws IOException {
    StringBuilder allWritten = new StringBuilder(written);
    StringBuilder allContent = new StringBuilder(row);
    StringBuilder allOutside = new StringBuilder(outside);
    while (quotes.open) {
      allWritten.append(lines.lineEnd());
      String line = lines.next();
      if (line == null || allWritten.append(line).length() > Lines.MAX_BYTES) {
        throw Splitter.unclosed();
      }
      allContent.append('\n').append(quotes.scan(line, delimiter));
      allOutside.append(quotes.outside);
    }
    written = allWritten.toString();
    row = allContent.toString();
    outside = allOutside.toString();
  }

  private Splitter chooseSplitter() {
    List<Splitter> used = new ArrayList<>();
    for (Delimiter usual : Delimiter.USUAL) {
      if (outside.contains(usual.character())) {
        used.add(new Splitter(usual));
      }
    }
    if (used.size() > 1 && beforeHeader && columns.get(0).number() == 0) {
      // If none gives the name, any one lets the error list the columns.
      List<Splitter> fitting = used.stream().filter(this::givesTheName).toList();
      used = fitting.isEmpty() ? used.subList(0, 1) : fitting;
    }
    if (used.size() > 1) {
      throw new BadLine.Unskippable(
          "may be split at %s or at %s. Say which with --delimiter"
              .formatted(used.get(0).delimiter, used.get(1).delimiter));
    }
    return used.isEmpty() ? splitter : used.get(0);
  }

  private boolean givesTheName(Splitter candidate) {
    try {
      return !columns.get(0).findIn(names(candidate.split(row))).isEmpty();
    } catch (BadLine quotesDoNotFit) {
      return false;
    }
  }

  /** Passes over titles, which are rows with one filled cell above a header that has several. */
  private @Nullable Item header() throws IOException {
    BadLine ifNoHeaderFollows = null;
    long firstNumber = 0;
    for (int titles = 0; titles <= MAX_TITLES; titles++) {
      List<String> cells = nextCells();
      if (cells == null) {
        break;
      }
      List<String> names = names(cells);
      Column lacking =
          columns.stream()
              .filter(column -> column.findIn(names).isEmpty())
              .findFirst()
              .orElse(null);
      boolean oneCell = names.size() - Collections.frequency(names, "") == 1;
      if (lacking == null && !(oneCell && titles > 0)) {
        return takeHeader(names);
      } else if (lacking != null && !oneCell) {
        throw missing(lacking, names);
      } else if (lacking != null && titles == 0) {
        ifNoHeaderFollows = missing(lacking, names);
        firstNumber = number;
      }
    }
    if (ifNoHeaderFollows != null) {
      number = firstNumber;
      throw ifNoHeaderFollows;
    }
    return null;
  }

  private Item takeHeader(List<String> names) {
    for (int i = 0; i < indexes.length; i++) {
      List<Integer> found = columns.get(i).findIn(names);
      if (found.size() > 1) {
        throw new BadLine.Unskippable(
            "names both column %s and column %s %s. Give the number, with --header"
                .formatted(found.get(0) + 1, found.get(1) + 1, columns.get(i)));
      }
      indexes[i] = found.get(0);
    }
    beforeHeader = false;
    delimiterKnown |= names.size() > 1;
    // Between blanks, the last column is often free text, such as a comment or a command line.
    boolean anyWidth = splitter.delimiter.isBlanks() || columns.get(0).isOpenEnded();
    maxWidth = anyWidth ? Integer.MAX_VALUE : names.size();
    return new Item(written, List.of());
  }

  private static List<String> names(List<String> cells) {
    return cells.stream().map(cell -> Spaces.strip(Utf8.decodeLeniently(cell))).toList();
  }

  /** Returns the number of cells without the blank ones at the end, which spreadsheets add. */
  private static int width(List<String> cells) {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isBlank()) {
      width--;
    }
    return width;
  }

  private BadLine missing(Column column, List<String> names) {
    if (String.join("", names).chars().anyMatch(c -> c == 0 || c == '\uFFFD')) {
      return new BadLine.NotText();
    }
    String listed =
        IntStream.range(0, Math.min(names.size(), MAX_LISTED_COLUMNS))
            .mapToObj(i -> (i + 1) + " '" + shortened(names.get(i)) + "'")
            .collect(joining(", ", "", names.size() > MAX_LISTED_COLUMNS ? " and more" : ""));
    return new BadLine.Unskippable(
        "is taken for the header, and has no column %s. Its columns are %s. If that is wrong, see"
                .formatted(column, listed)
            + " --delimiter and --comment");
  }

  private static String shortened(String name) {
    return name.length() > MAX_LISTED_CHARS ? name.substring(0, MAX_LISTED_CHARS) + "..." : name;
  }

  @Override
  public boolean maySkip() {
    return !beforeHeader;
  }

  @Override
  public String place() {
    return "Line " + number;
  }
}
