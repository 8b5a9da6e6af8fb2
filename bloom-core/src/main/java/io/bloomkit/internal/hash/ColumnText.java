package io.bloomkit.internal.hash;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.IntConsumer;

/**
 * Reduces text to what is left of it once every difference is gone that a database's
 * case-insensitive collation may ignore. The result is for hashing, and need not be readable.
 */
public final class ColumnText {
  private static final CodePointTable<int[]> REPLACEMENTS = new CodePointTable<>();

  static {
    for (String[] row : CodePointTable.rows("column.txt")) {
      REPLACEMENTS.put(Integer.parseInt(row[0], 16), CodePointTable.codePoints(row[1]));
    }
  }

  private ColumnText() {}

  /** Equals the hash of the UTF-8 of {@link #reduced}, with '?' for each surrogate. */
  public static long hash(String text) {
    StringBuilder reduced = new StringBuilder(text.length());
    // Two lone surrogates must not become a pair when what stood between them is dropped.
    write(text, c -> reduced.append(Character.isSurrogate((char) c) ? '?' : (char) c));
    return Hashes.ofBytes(reduced.toString().getBytes(UTF_8));
  }

  public static String reduced(String text) {
    StringBuilder reduced = new StringBuilder();
    write(text, reduced::appendCodePoint);
    return reduced.toString();
  }

  private static void write(String text, IntConsumer out) {
    int last = 0;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      last = replace(c, last, out);
    }
  }

  /** Passes on the replacement of {@code c}, and returns the last code point passed on so far. */
  private static int replace(int c, int last, IntConsumer out) {
    int[] replacement = REPLACEMENTS.get(c);
    if (replacement != null) {
      for (int part : replacement) {
        last = append(part, last, out);
      }
    } else if (Hangul.isSyllable(c)) {
      last = replace(Hangul.initialOf(c), last, out);
      last = replace(Hangul.vowelOf(c), last, out);
      if (Hangul.isFinal(Hangul.finalOf(c))) {
        last = replace(Hangul.finalOf(c), last, out);
      }
    } else if (Character.isBmpCodePoint(c)) {
      last = append(c, last, out);
    }
    return last;
  }

  private static int append(int c, int last, IntConsumer out) {
    // Sharp s equals "s" in one collation and "ss" in another, so all runs of s must be alike.
    if (Spaces.isSpace((char) c) || (c == 's' && last == 's')) {
      return last;
    }
    out.accept(c);
    return c;
  }
}
