package io.bloomkit.internal.hash;

import static io.bloomkit.internal.hash.AsciiHashes.DECLINED;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;

/** Hashes strings by their bytes. */
public final class StringHashes {
  private StringHashes() {}

  /** Equals the hash of {@code text.getBytes(charset)}. */
  public static long of(String text, Charset charset) {
    long hash = charset.equals(UTF_8) ? AsciiHashes.of(text, 0, text.length(), false) : DECLINED;
    return hash != DECLINED ? hash : Hashes.ofBytes(text.getBytes(charset));
  }

  /** Hashes the text as {@link NormalText} gives it, without the spaces at its ends. */
  public static long ofText(String text, boolean caseless) {
    int start = Spaces.start(text);
    int end = Spaces.end(text, start);
    long hash = AsciiHashes.of(text, start, end, caseless);
    return hash != DECLINED ? hash : ofLongOrForeignText(text.substring(start, end), caseless);
  }

  private static long ofLongOrForeignText(String text, boolean caseless) {
    byte[] bytes = text.getBytes(UTF_8);
    // Only ASCII takes one byte for each char, and lone surrogates, which become '?' in any form.
    if (bytes.length == text.length()) {
      if (caseless) {
        AsciiHashes.lowerCase(bytes);
      }
    } else if (!NormalText.isPlainlyNormal(text, caseless)) {
      StringBuilder normal = new StringBuilder(text.length());
      boolean recent = new NormalText().write(text, caseless, normal::appendCodePoint);
      long hash = Hashes.ofBytes(normal.toString().getBytes(UTF_8));
      return recent ? Hashes.mark(hash) : hash;
    }
    return Hashes.ofBytes(bytes);
  }

  /** Returns the text that {@link #ofText} hashes. */
  public static String normalText(String text, boolean caseless) {
    StringBuilder normal = new StringBuilder();
    new NormalText().write(Spaces.strip(text), caseless, normal::appendCodePoint);
    return normal.toString();
  }
}
