package io.bloomkit.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bloomkit.cli.terminal.Failure;
import java.io.Flushable;
import java.io.IOException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts an input into lines of {@link Utf8}. Unlike a BufferedReader, it limits their length. */
public final class Lines {
  /** The most bytes in a line, a row of several lines, or an element of a JSON array. */
  public static final int MAX_BYTES = 1 << 20;

  /** What messages call the input. */
  public final String name;

  public final Decoding decoding;
  private final boolean returnEndsLine;
  private final Flushable beforeWaiting;

  /** What has been read, and is still to come from {@code position} on. */
  private String text = "";

  private int position;

  // Where the next of each lies, or the length of the text. Searching anew for each line could take
  // quadratic time.
  private int nextFeed = -1;
  private int nextReturn = -1;

  private boolean ended;
  private long number;
  private String lineEnd = "";

  /** A line ends with LF or CRLF and, if {@code returnEndsLine}, with a lone CR. */
  public Lines(String name, Decoding decoding, boolean returnEndsLine, Flushable beforeWaiting) {
    this.name = name;
    this.decoding = decoding;
    this.returnEndsLine = returnEndsLine;
    this.beforeWaiting = beforeWaiting;
  }

  /** Gives null at the end. */
  @Nullable String next() throws IOException {
    int end = findEnd();
    // A CR at the end of what has arrived may be half of a CRLF.
    while (end + (end < nextFeed ? 1 : 0) >= text.length()
        && end - position <= MAX_BYTES + 1
        && fill()) {
      end = findEnd();
    }
    if (position == text.length()) {
      return null;
    }
    end -= end == nextFeed && end > position && text.startsWith("\r\n", end - 1) ? 1 : 0;
    number++;
    if (end - position > MAX_BYTES) {
      throw new Failure(
          "Line %d of %s is longer than the limit of 1 MiB. Give one key on each line, and close"
              + " every quote.",
          number, name);
    }
    String line = text.substring(position, end);
    lineEnd =
        end == nextFeed ? "\n" : end + 1 == nextFeed && nextFeed < text.length() ? "\r\n" : "\r";
    position = Math.min(text.length(), end + lineEnd.length());
    return line;
  }

  private int findEnd() {
    nextFeed = nextFeed < position ? find('\n') : nextFeed;
    nextReturn = returnEndsLine && nextReturn < position ? find('\r') : nextReturn;
    return returnEndsLine ? Math.min(nextFeed, nextReturn) : nextFeed;
  }

  private int find(char c) {
    int index = text.indexOf(c, position);
    return index < 0 ? text.length() : index;
  }

  private boolean fill() throws IOException {
    beforeWaiting.flush();
    String chunk = ended ? null : decoding.read();
    ended = chunk == null;
    if (chunk != null) {
      text = text.substring(position).concat(chunk);
      position = 0;
      nextFeed = -1;
      nextReturn = -1;
    }
    return !ended;
  }

  /** Returns the input's start, after reading for as long as all of it matches the pattern. */
  String start(Pattern tooShort) throws IOException {
    boolean more = true;
    while (more && text.length() < MAX_BYTES && tooShort.matcher(text).matches()) {
      more = fill();
    }
    return text;
  }

  /** Reads on regardless of lines, as an InputStream does. */
  int read(byte[] into, int offset, int length) throws IOException {
    if (position == text.length() && !fill()) {
      return -1;
    }
    int count = Math.min(length, text.length() - position);
    System.arraycopy(
        text.substring(position, position + count).getBytes(ISO_8859_1), 0, into, offset, count);
    position += count;
    return count;
  }

  /** Returns the number of the latest line, from 1. */
  long number() {
    return number;
  }

  boolean hasEnded() {
    return ended;
  }

  /** Returns whether the name has this ending, with or without .gz after it. */
  public boolean isNamed(String ending) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.endsWith(ending) || lower.endsWith(ending + ".gz");
  }

  /** Adds the CR if the latest line ended with CRLF, so that printing an LF restores its end. */
  String withReturn(String written) {
    return lineEnd.length() == 2 ? written + '\r' : written;
  }

  String lineEnd() {
    return lineEnd;
  }

  /** Throws if the text holds bytes that {@link Decoding} could not convert. */
  public void checkDecoded(String written) {
    if (decoding.converts() && written.indexOf(0) >= 0) {
      throw new BadLine.NotText();
    }
  }

  /** Returns whether the buffer has more control characters than text with a few faults has. */
  public boolean looksBinary() {
    // Leaves out white space and the escape of colour codes. Random bytes have 10%.
    long controls =
        text.chars().filter(c -> c < '\t' || (c > '\r' && c < ' ' && c != 0x1b)).count();
    return controls >= 8 && controls > text.length() / 20;
  }
}
