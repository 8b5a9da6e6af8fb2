package io.bloomkit.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.cli.input.Archives;
import io.bloomkit.cli.input.Column;
import io.bloomkit.cli.input.Decoding;
import io.bloomkit.cli.input.Delimiter;
import io.bloomkit.cli.input.Items;
import io.bloomkit.cli.input.JsonItems;
import io.bloomkit.cli.input.Lines;
import io.bloomkit.cli.input.ListItems;
import io.bloomkit.cli.input.Rows;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Streams;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Reads key files or standard input, once and from start to end, so that pipes work too. */
public final class KeyFiles {
  public static final String STANDARD_INPUT = "-";

  @Option(
      names = "--column",
      paramLabel = "NAME|NUMBER",
      order = 50,
      description =
          "Take the keys from this column of a table, or this field of JSON. A column's name implies a"
              + " header row. Numbers start at 1, and 2- takes each cell from the second on. Repeat it"
              + " for one key of several cells.")
  List<Column> columns = new ArrayList<>();

  @Option(
      names = "--header",
      order = 51,
      description = "With a column's number: the first row is a header.")
  boolean header;

  @Option(
      names = "--delimiter",
      paramLabel = "D",
      order = 52,
      description =
          "One character, tab, or space for runs of blanks. Default: the comma, semicolon or tab"
              + " that the table uses.")
  @Nullable Delimiter delimiter;

  @Option(
      names = "--whole-line",
      order = 53,
      description = "Each whole line is a key, even if it seems to have columns.")
  boolean wholeLine;

  @Option(
      names = "--comment",
      paramLabel = "PREFIX",
      order = 54,
      description = "Starts a comment, at the start of a line or after a blank.")
  @Nullable String comment;

  @Option(
      names = "--skip-invalid",
      order = 55,
      description = "Pass over lines that hold no valid key, and report their number.")
  boolean skipInvalid;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      order = 56,
      description = "The encoding of keys that have no byte-order mark. Default: UTF-8.")
  private Charset encoding = UTF_8;

  @Option(
      names = "--json",
      order = 57,
      description = "The input is a JSON array or JSON Lines, although its name does not say so.")
  private boolean json;

  /** Reads the sources in turn. It checks them all first, since reading may take long. */
  public void read(
      List<String> sources, Coder<?> coder, Purpose purpose, Streams streams, KeyBatch.Sink sink)
      throws IOException {
    checkOptions();
    for (String source : sources) {
      checkSource(source, streams);
    }
    if (columns.size() > 1 && !coder.type().takesAnyText()) {
      throw new Failure(
          "A key of several columns is text, so it cannot be a %s key.", coder.type().name());
    }
    KeyReader<?> reader = new KeyReader<>(coder, purpose, streams, sink);
    boolean returnEndsLine = !columns.isEmpty() || !coder.type().verbatim();
    for (String source : sources) {
      boolean standard = source.equals(STANDARD_INPUT);
      String name = standard ? "standard input" : source;
      long size = !standard && Files.isRegularFile(Path.of(name)) ? Files.size(Path.of(name)) : 0;
      // The streams of java.nio.file fail on pipes when asked what is available.
      try (InputStream file = standard ? null : new FileInputStream(source)) {
        InputStream in = withProgress(file == null ? streams.in() : file, size, streams);
        Decoding text = new Decoding(Archives.unpack(in, name), encoding);
        Lines lines = new Lines(name, text, returnEndsLine, reader::flush);
        boolean suspicious = !wholeLine && purpose != Purpose.DEDUPE && coder.type().takesAnyText();
        Consumer<String> objection = problem -> object(name + " " + problem, purpose, streams);
        reader.read(
            lines, items(lines, suspicious ? objection : problem -> {}), columns, skipInvalid);
      }
    }
  }

  private Items items(Lines lines, Consumer<String> objection) throws IOException {
    if (json
        || (!wholeLine
            && (lines.isNamed(".json") || lines.isNamed(".jsonl") || lines.isNamed(".ndjson")))) {
      Items values = JsonItems.open(lines, columns);
      if (values != null) {
        return values;
      }
      objection.accept("holds JSON objects. Choose the keys with --column FIELD");
    } else if (!wholeLine && delimiter == null && JsonItems.startsLikeJson(lines)) {
      if (!columns.isEmpty()) {
        throw new Failure(
            "%s starts like JSON. Give --json, or --delimiter if it is a table.", lines.name);
      }
      objection.accept("starts like JSON. Give --json");
    }
    return columns.isEmpty()
        ? new ListItems(lines, comment, objection)
        : new Rows(lines, columns, header, delimiter, comment);
  }

  /** A table that is read as a list would make a useless filter. */
  private static void object(String problem, Purpose purpose, Streams streams) {
    String message = problem + ", or --whole-line if each whole line is a key.";
    if (purpose == Purpose.BUILD) {
      throw new Failure("%s", message);
    }
    streams.note(message);
  }

  void checkOptions() {
    if (columns.isEmpty() && (header || delimiter != null)) {
      throw new Failure("%s needs --column.", header ? "--header" : "--delimiter");
    } else if ((json || !columns.isEmpty()) && wholeLine) {
      throw new Failure("Give %s or --whole-line, not both.", json ? "--json" : "--column");
    } else if (columns.size() > 1 && columns.stream().anyMatch(Column::isOpenEnded)) {
      throw new Failure("A range such as --column 2- makes a key of each cell, so give it alone.");
    } else if (comment != null && comment.isEmpty()) {
      throw new Failure("--comment is empty, so it would skip every line. Write '#' in quotes.");
    }
  }

  private static void checkSource(String source, Streams streams) throws IOException {
    if (source.equals(STANDARD_INPUT)) {
      streams.checkStandardInput();
      return;
    }
    Path file = Path.of(source);
    file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
    if (Files.isDirectory(file)) {
      throw new Failure("%s is a folder. Give a file with one key on each line.", source);
    }
    Streams.checkNotOutput(file, source);
  }

  private static InputStream withProgress(InputStream in, long size, Streams streams) {
    return new ProxyInputStream(in) {
      private long done;

      @Override
      protected void afterRead(int count) {
        done += Math.max(0, count);
        streams.progress().update("Reading", done, size);
      }
    };
  }
}
