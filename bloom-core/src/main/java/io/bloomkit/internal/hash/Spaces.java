package io.bloomkit.internal.hash;

/** The white space that the text funnels ignore at either end of a key. */
public final class Spaces {
  private Spaces() {}

  public static String strip(String text) {
    int start = start(text);
    return text.substring(start, end(text, start));
  }

  /** Returns the index after the leading spaces. */
  static int start(String text) {
    int start = 0;
    while (start < text.length() && isSpace(text.charAt(start))) {
      start++;
    }
    return start;
  }

  /** Returns the index of the trailing spaces, but no less than {@code start}. */
  static int end(String text, int start) {
    int end = text.length();
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return end;
  }

  static boolean isSpace(char c) {
    return (c <= ' ' || c >= 0x80) && isListed(c);
  }

  /** A fixed list: the JDK's lacks the no-break spaces, and may change under stored filters. */
  private static boolean isListed(char c) {
    if (c <= ' ') {
      return c >= 0x1c || (c >= '\t' && c <= '\r');
    }
    return switch (c) {
      case 0x85, 0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000, 0xfeff -> true;
      default -> c >= 0x2000 && c <= 0x200b;
    };
  }
}
