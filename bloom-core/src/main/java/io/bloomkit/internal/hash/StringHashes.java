package io.bloomkit.internal.hash;

import static io.bloomkit.internal.hash.AsciiHashes.NOT_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;

/** Hashes strings by their bytes. With UTF-8, nothing is allocated. */
public final class StringHashes {
  private StringHashes() {}

  /** Equals the hash of {@code text.getBytes(charset)}. */
  public static long of(String text, Charset charset) {
    if (!charset.equals(UTF_8)) {
      return Hashes.ofBytes(text.getBytes(charset));
    }
    long hash = AsciiHashes.of(text, 0, text.length(), false);
    return hash != NOT_ASCII ? hash : ofUtf8(text, 0, text.length());
  }

  /** Hashes the text as {@link NormalText} gives it, without the spaces at its ends. */
  public static long ofText(String text, boolean caseless) {
    int start = Spaces.start(text);
    int end = Spaces.end(text, start);
    long hash = AsciiHashes.of(text, start, end, caseless);
    return hash != NOT_ASCII ? hash : ofNormalText(text, start, end, caseless);
  }

  /** Returns the text that {@link #ofText} hashes. */
  public static String normalText(String text, boolean caseless) {
    StringBuilder normal = new StringBuilder();
    String stripped = Spaces.strip(text);
    new NormalText().write(stripped, 0, stripped.length(), caseless, normal::appendCodePoint);
    return normal.toString();
  }

  private static long ofNormalText(String text, int start, int end, boolean caseless) {
    if (NormalText.isPlainlyNormal(text, start, end, caseless)) {
      return ofUtf8(text, start, end);
    }
    try (Scratch scratch = Scratch.borrow()) {
      scratch.reset();
      boolean recent = scratch.normalText().write(text, start, end, caseless, scratch);
      return recent ? Hashes.mark(scratch.hash()) : scratch.hash();
    }
  }

  private static long ofUtf8(String text, int start, int end) {
    try (Scratch scratch = Scratch.borrow()) {
      scratch.reset();
      for (int i = start; i < end; i++) {
        char c = text.charAt(i);
        if (Character.isHighSurrogate(c)
            && i + 1 < end
            && Character.isLowSurrogate(text.charAt(i + 1))) {
          scratch.accept(Character.toCodePoint(c, text.charAt(++i)));
        } else {
          scratch.accept(c);
        }
      }
      return scratch.hash();
    }
  }
}
