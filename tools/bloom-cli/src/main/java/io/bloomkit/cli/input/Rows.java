package io.bloomkit.cli.input;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads lines as the rows of a table: finds its delimiter, its header, and each row's key. */
public final class Rows {
  /** What a line turned out to start. */
  public enum Kind {
    DATA,
    HEADER,
    /** A blank row, a title above the header, a code fence, or Excel's note of the delimiter. */
    NOTHING,
    /** A row whose other lines have not arrived. The cursor is before it again. */
    INCOMPLETE
  }

  private static final int MAX_TITLES = 20;
  private static final int MAX_LISTED_COLUMNS = 30;
  private static final int MAX_LISTED_CHARS = 40;
  private static final String DELIMITER_NOTE = "sep=";

  /** Stands above and below a table that was copied from Markdown. */
  private static final byte[] CODE_FENCE = {'`', '`', '`'};

  private final Lines lines;
  private final Column column;
  private final Cells cells;
  private RowSplitter splitter;
  private boolean delimiterKnown;
  private boolean beforeHeader;
  private int titles;

  /** The error about the first title, which was the header after all if none follows. */
  private @Nullable BadLine firstTitle;

  private int keyIndex;
  private long number;
  private long firstTitleNumber;

  /** A wider row has a delimiter inside a cell, so its key may have moved to another column. */
  private int maxWidth = Integer.MAX_VALUE;

  private int start;

  public Rows(Lines lines, Column column, boolean header, @Nullable Delimiter delimiter) {
    this.lines = lines;
    this.column = column;
    this.cells = new Cells(lines.bytes());
    this.splitter = new RowSplitter(lines, delimiter == null ? Delimiter.COMMA : delimiter, cells);
    this.delimiterKnown = delimiter != null;
    this.beforeHeader = header || column.name() != null;
    this.keyIndex = column.number() - 1;
  }

  /** Reads the row that starts with the current line. */
  public Kind read() {
    start = lines.start();
    number = lines.number();
    if (number == 1 && readDelimiterNote()) {
      return Kind.NOTHING;
    }
    boolean delimited = delimiterKnown || chooseDelimiter();
    if (!splitter.split()) {
      return Kind.INCOMPLETE;
    }
    lines.checkDecoded(start, lines.end());
    int width = cells.width();
    if (width == 0 || isCodeFence()) {
      return Kind.NOTHING;
    } else if (beforeHeader) {
      return readHeader(delimited);
    } else if (keyIndex >= cells.size() || width > maxWidth) {
      throw wrongWidth(width);
    } else if (!delimited) {
      maxWidth = 1;
    } else if (maxWidth > 1) {
      delimiterKnown = true;
    }
    return Kind.DATA;
  }

  /** In a table of one column, such a line may be a key. */
  private boolean isCodeFence() {
    boolean severalColumns = delimiterKnown && maxWidth > 1;
    return cells.size() == 1 && severalColumns && lines.startsWith(CODE_FENCE, start);
  }

  private boolean readDelimiterNote() {
    String line = lines.text();
    if (line.length() != DELIMITER_NOTE.length() + 1
        || !line.startsWith(DELIMITER_NOTE)
        || line.endsWith("\"")) {
      return false;
    } else if (!delimiterKnown) {
      use(new Delimiter(line.substring(DELIMITER_NOTE.length())));
      delimiterKnown = true;
    }
    return true;
  }

  /** Returns false if the row has none of the usual delimiters. */
  private boolean chooseDelimiter() {
    List<Delimiter> used = Delimiter.usedBy(lines);
    if (used.size() > 1 && beforeHeader && column.name() != null) {
      used = thoseThatGiveTheName(used);
    }
    if (used.size() > 1) {
      throw new BadLine.Unskippable(
          "may be split at %s or at %s. Say which with --delimiter"
              .formatted(used.get(0), used.get(1)));
    }
    use(used.isEmpty() ? Delimiter.COMMA : used.get(0));
    return !used.isEmpty();
  }

  /** If none does, returns any one, with which the error can list the columns. */
  private List<Delimiter> thoseThatGiveTheName(List<Delimiter> candidates) {
    List<Delimiter> fitting = new ArrayList<>();
    for (Delimiter candidate : candidates) {
      use(candidate);
      if (splitsIntoTheName()) {
        fitting.add(candidate);
      }
      lines.rewind(start, number);
      lines.next();
    }
    return fitting.isEmpty() ? candidates.subList(0, 1) : fitting;
  }

  private boolean splitsIntoTheName() {
    try {
      return splitter.split() && !column.findIn(cells.texts()).isEmpty();
    } catch (BadLine quotesDoNotFit) {
      return false;
    }
  }

  private void use(Delimiter delimiter) {
    if (!delimiter.character().equals(splitter.delimiter().character())) {
      splitter = new RowSplitter(lines, delimiter, cells);
    }
  }

  /** Passes over titles, which are rows with one filled cell above a header that has several. */
  private Kind readHeader(boolean delimited) {
    List<String> names = cells.texts();
    List<Integer> found = column.findIn(names);
    boolean oneCell = names.size() - Collections.frequency(names, "") == 1;
    if (oneCell && (found.isEmpty() || titles > 0)) {
      if (titles++ == 0) {
        firstTitle = missingColumn(names);
        firstTitleNumber = number;
      } else if (titles > MAX_TITLES) {
        finish();
      }
      return Kind.NOTHING;
    } else if (found.isEmpty()) {
      throw missingColumn(names);
    } else if (found.size() > 1) {
      throw new BadLine.Unskippable(
          "names both column %s and column %s %s. Give the number, with --header"
              .formatted(found.get(0) + 1, found.get(1) + 1, column));
    }
    keyIndex = found.get(0);
    beforeHeader = false;
    firstTitle = null;
    delimiterKnown = delimited;
    // Between blanks, the last column is often free text, such as a comment or a command line.
    maxWidth = splitter.delimiter().isBlanks() ? Integer.MAX_VALUE : names.size();
    return Kind.HEADER;
  }

  private BadLine missingColumn(List<String> names) {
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

  private BadLine wrongWidth(int width) {
    if (width > maxWidth) {
      return new BadLine(
          ("has %s columns when split at %s, but the table starts with %s. Put quotes around a cell"
                  + " that holds the delimiter, or see --delimiter and --comment")
              .formatted(width, splitter.delimiter(), maxWidth));
    }
    return new BadLine(
        ("has no column %s, only %s. Give --delimiter space for columns between blanks, or"
                + " --comment for lines that are not rows")
            .formatted(column, cells.size() == 1 ? "column 1" : "columns 1 to " + cells.size()));
  }

  /** Throws if rows were read and none of them was the header. */
  public void finish() {
    if (firstTitle != null) {
      number = firstTitleNumber;
      throw firstTitle;
    }
  }

  /** Returns whether the header is still to come, in which case no bad row may be skipped. */
  public boolean beforeHeader() {
    return beforeHeader;
  }

  /** Returns whether the columns are between blanks, so that a comment may be indented. */
  public boolean ignoresIndentation() {
    return splitter.delimiter().isBlanks();
  }

  /** Returns the number of the line with which the latest row, or the one at fault, starts. */
  public long number() {
    return number;
  }

  public int start() {
    return start;
  }

  /** Returns the end of the row as it was written, short of its last line feed. */
  public int end() {
    return lines.endBeforeLineFeed();
  }

  public int keyStart() {
    return cells.start(keyIndex);
  }

  public int keyEnd() {
    return cells.end(keyIndex);
  }
}
