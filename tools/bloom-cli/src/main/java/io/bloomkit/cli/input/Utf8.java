package io.bloomkit.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Input is held in strings that have one char for each byte of UTF-8. A row then keeps its bytes
 * whether or not they are valid text, and ASCII needs no conversion.
 */
public final class Utf8 {
  private Utf8() {}

  public static String encode(String text) {
    return isPlain(text) ? text : new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  /** Refuses NUL too: it means UTF-16 without a mark, or a file that is not text. */
  public static String decode(String bytes) {
    if (isPlain(bytes)) {
      return bytes;
    }
    String text = decodeLeniently(bytes);
    if (text.indexOf(0) >= 0 || (text.indexOf('\uFFFD') >= 0 && !encode(text).equals(bytes))) {
      throw new BadLine.NotText();
    }
    return text;
  }

  static String decodeLeniently(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }

  /** These two calls are faster than a loop. */
  private static boolean isPlain(String text) {
    return text.getBytes(UTF_8).length == text.length() && text.indexOf(0) < 0;
  }
}
