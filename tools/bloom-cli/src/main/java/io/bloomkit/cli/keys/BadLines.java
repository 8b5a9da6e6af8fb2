package io.bloomkit.cli.keys;

import io.bloomkit.cli.input.BadLine;
import io.bloomkit.cli.input.Items;
import io.bloomkit.cli.input.Lines;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.cli.terminal.Streams;
import java.util.Locale;

/** Words the error about a bad line of one input or, for --skip-invalid, counts such lines. */
final class BadLines {
  /** With more bad lines than this for each key, the options are wrong and not the lines. */
  private static final int MAX_SKIPPED_PER_KEY = 9;

  private final Lines lines;
  private final Items items;
  private final boolean skipInvalid;
  private long skipped;
  private String first = "";

  BadLines(Lines lines, Items items, boolean skipInvalid) {
    this.lines = lines;
    this.items = items;
    this.skipInvalid = skipInvalid;
  }

  /** Returns false if the line must end the command. */
  boolean skip(BadLine problem) {
    if (!skipInvalid || !items.maySkip() || problem instanceof BadLine.Unskippable) {
      return false;
    } else if (skipped == 0) {
      if (lines.looksBinary()) {
        return false;
      }
      first =
          "The first, "
              + items.place().toLowerCase(Locale.ROOT)
              + ", "
              + problem.getMessage()
              + ".";
    }
    skipped++;
    return true;
  }

  Failure failure(BadLine problem) {
    String explanation;
    if (lines.looksBinary()) {
      explanation =
          "is binary data, not %s text. If it is UTF-16 without a byte-order mark, give --encoding"
                  .formatted(lines.decoding.charset())
              + " UTF-16LE or UTF-16BE";
    } else if (problem instanceof BadLine.NotText) {
      explanation =
          "is not valid %s text, or holds a NUL. Pass over a few damaged lines with --skip-invalid. Only if the"
                  .formatted(lines.decoding.charset())
              + " whole list is in another encoding, such as windows-1252 or UTF-16LE, name it with"
              + " --encoding, which garbles any lines in UTF-8";
    } else if (problem instanceof BadLine.Unskippable || skipInvalid) {
      explanation = problem.getMessage();
    } else {
      explanation = problem.getMessage() + ". To pass over such lines, give --skip-invalid";
    }
    return new Failure("%s of %s %s.", items.place(), lines.name, explanation);
  }

  /** Tells of the skipped lines of an input that has ended with this many keys. */
  void report(long keys, Streams streams) {
    if (skipped == 0) {
      return;
    }
    String count = Quantities.formatCount(skipped) + " invalid line" + (skipped == 1 ? "" : "s");
    if (skipped > MAX_SKIPPED_PER_KEY * keys) {
      throw new Failure(
          "Found %s and only %s in %s, which is too many to skip. %s",
          count, Quantities.formatKeys(keys), lines.name, first);
    }
    streams.note("Skipped " + count + " of " + lines.name + ". " + first);
  }
}
