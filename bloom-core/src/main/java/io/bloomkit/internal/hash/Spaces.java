package io.bloomkit.internal.hash;

/** The white space that the text funnels ignore at either end of a key. */
public final class Spaces {
  private Spaces() {}

  public static String strip(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  /** A fixed list: the JDK's lacks the no-break spaces, and may change under stored filters. */
  private static boolean isSpace(char c) {
    if (c < 0x80) {
      return c <= ' ' && (c >= 0x1c || (c >= '\t' && c <= '\r'));
    }
    return switch (c) {
      case 0x85, 0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000, 0xfeff -> true;
      default -> c >= 0x2000 && c <= 0x200b;
    };
  }
}
