package io.bloomkit.cli.input;

import org.jspecify.annotations.Nullable;

/** Follows quotes from line to line, to find what lies outside them: comments and a row's end. */
final class Quotes {
  private final @Nullable String comment;

  /** Whether the last line has ended inside quotes. */
  boolean open;

  /** The last line without its comment, and with a quote in place of each char inside quotes. */
  String outside = "";

  Quotes(@Nullable String comment) {
    this.comment = comment == null ? null : Utf8.encode(comment);
  }

  /** Returns the line without its comment, or null if it has nothing else. */
  @Nullable String scan(String line, Delimiter delimiter) {
    outside = open || line.indexOf('"') >= 0 ? mask(line, delimiter) : line;
    for (int at = -1; comment != null && (at = outside.indexOf(comment, at + 1)) >= 0; ) {
      int end = at;
      while (end > 0 && delimiter.isBlank(outside.charAt(end - 1))) {
        end--;
      }
      if (end < at || at == 0) {
        open = false;
        outside = outside.substring(0, end);
        return end == 0 ? null : line.substring(0, end);
      }
    }
    return line;
  }

  /** A quote in the middle of a cell, as in 5" disk, opens nothing. */
  private String mask(String line, Delimiter delimiter) {
    char[] chars = line.toCharArray();
    boolean atCellStart = true;
    for (int i = 0; i < chars.length; i++) {
      char c = chars[i];
      if (open || (c == '"' && atCellStart)) {
        open ^= c == '"';
        chars[i] = '"';
      } else {
        atCellStart = delimiter.separates(c) || (atCellStart && c <= ' ');
      }
    }
    return new String(chars);
  }
}
