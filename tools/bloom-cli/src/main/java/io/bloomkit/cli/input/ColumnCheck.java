package io.bloomkit.cli.input;

import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.internal.hash.Spaces;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Notices a table that is being read as a list, whose filter would answer "no" for every cell. A
 * file with a table's name needs only one line with columns. Other input needs them in nearly all
 * of its first lines, since a key may well hold a comma.
 */
public final class ColumnCheck {
  private static final int SAMPLE_LINES = 20;
  private static final String WAY_OUT = ", or --whole-line if each whole line is a key.";

  /** Compiled only for input that has a blank or a colon, which saves the others start-up time. */
  private static final class Forms {
    /** An IP address and more, as in a hosts file, or a count and a word, as uniq -c prints. */
    static final Pattern BETWEEN_BLANKS =
        Pattern.compile(
            "(\\d+(\\.\\d+){3}(/\\d+)?|[\\p{XDigit}:]*::\\S*|\\p{XDigit}{32,})[ \\t].*|\\d+ +\\S+");

    static final Pattern DIGEST_AND_COUNT = Pattern.compile("\\p{XDigit}{32,}:\\d+");
  }

  private final Lines lines;
  private final boolean refuseTableFile;
  private final Consumer<String> note;

  /** The delimiters that the file's name announces, or null if it is not a table's name. */
  private final @Nullable String announced;

  /** How many of the sampled lines call for each piece of advice. */
  private final Map<String, Integer> votes = new HashMap<>();

  private int sampled;
  private boolean done;

  public ColumnCheck(Lines lines, boolean refuseTableFile, Consumer<String> note) {
    this.lines = lines;
    this.refuseTableFile = refuseTableFile;
    this.note = note;
    String name = lines.name().toLowerCase(Locale.ROOT);
    if (name.endsWith(".csv") || name.endsWith(".csv.gz")) {
      announced = Delimiter.USUAL;
    } else {
      announced = name.endsWith(".tsv") || name.endsWith(".tsv.gz") ? "\t" : null;
    }
  }

  /** Looks at the current line. Returns whether it wants to see the next one too. */
  public boolean inspect() {
    String line = lines.text();
    if (announced != null) {
      inspectTableFile(line, announced);
    } else if (!line.isBlank() && !line.startsWith("#")) {
      String advice = adviceFor(Spaces.strip(line));
      if (advice != null) {
        votes.put(advice, votes.getOrDefault(advice, 0) + 1);
      }
      if (++sampled == SAMPLE_LINES) {
        finish();
      }
    }
    return !done;
  }

  private void inspectTableFile(String line, String delimiters) {
    boolean split = false;
    for (int i = 0; i < delimiters.length(); i++) {
      split |= line.indexOf(delimiters.charAt(i)) >= 0;
    }
    if (split || line.startsWith("\"")) {
      done = true;
      String message =
          "%s has %s, first in line %s. Choose the keys with --column NAME or NUMBER%s"
              .formatted(lines.name(), split ? "columns" : "quotes", lines.number(), WAY_OUT);
      if (refuseTableFile) {
        throw new Failure("%s", message);
      }
      note.accept(message);
    }
  }

  private static @Nullable String adviceFor(String line) {
    if (line.indexOf(' ') >= 0 && Forms.BETWEEN_BLANKS.matcher(line).matches()) {
      return "columns. Choose one with --column NUMBER --delimiter space";
    } else if (line.indexOf(':') >= 0 && Forms.DIGEST_AND_COUNT.matcher(line).matches()) {
      return "digests and counts. Use a filter with --keys hex";
    } else if (line.startsWith("{")) {
      return null;
    }
    for (int i = 1; i < line.length() - 1; i++) {
      // In prose and in names, as in "Smith, Ann", a space follows the comma.
      char c = line.charAt(i);
      if (c == '\t' || (Delimiter.USUAL.indexOf(c) >= 0 && line.charAt(i + 1) != ' ')) {
        return "columns. Choose one with --column NAME or NUMBER";
      }
    }
    return null;
  }

  /** Gives the verdict on an input that has ended, if it was not given before. */
  public void finish() {
    for (Map.Entry<String, Integer> vote : votes.entrySet()) {
      if (!done && sampled > 1 && vote.getValue() >= 0.75 * sampled) {
        note.accept("The lines of " + lines.name() + " seem to have " + vote.getKey() + WAY_OUT);
      }
    }
    done = true;
  }
}
