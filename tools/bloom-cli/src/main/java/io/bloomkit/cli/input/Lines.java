package io.bloomkit.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.cli.terminal.Failure;
import java.io.IOException;
import java.util.Arrays;

/**
 * A cursor over the lines of an input, which lie in one buffer as UTF-8. Only {@link #fill} waits
 * for the input, so a caller can pass on all that has arrived before it calls that.
 */
public final class Lines {
  /** The most bytes in a line, or in a row of several lines. */
  public static final int MAX_BYTES = 1 << 20;

  /** The most lines after one fill: a chunk may be all line ends, and can complete one more. */
  public static final int MAX_PER_FILL = Decoding.CHUNK + 1;

  /** The longest line, its carriage return, a chunk, and a word read past it. */
  private static final int ROOM = MAX_BYTES + 1 + Decoding.CHUNK + Long.BYTES;

  /** The byte at {@code i + SPARE} is free for a changed copy of the byte at {@code i}. */
  static final int SPARE = ROOM;

  private final String name;
  private final Decoding input;
  private final boolean returnEndsLine;
  private final boolean nulIsInvalid;
  private final byte[] bytes = new byte[ROOM + SPARE];
  private int limit;
  private boolean ended;

  private long number;
  private int start;
  private int end;
  private int nextStart;
  private boolean plain;

  /** A line ends with LF or CRLF and, if {@code returnEndsLine}, with a lone CR. */
  public Lines(String name, Decoding input, boolean returnEndsLine) {
    this.name = name;
    this.input = input;
    this.returnEndsLine = returnEndsLine;
    this.nulIsInvalid = !input.charset().equals(UTF_8);
  }

  /** Drops the lines that were visited and waits for more. Returns false once all are visited. */
  public boolean fill() throws IOException {
    if (ended) {
      return false;
    }
    limit -= nextStart;
    if (limit > MAX_BYTES + 1) {
      throw tooLong(number + 1);
    }
    System.arraycopy(bytes, nextStart, bytes, 0, nextStart == 0 ? 0 : limit);
    nextStart = 0;
    int count = input.read(bytes, limit);
    ended = count < 0;
    limit += Math.max(0, count);
    return true;
  }

  /** Moves to the next line. Returns false if the buffer does not hold all of it. */
  public boolean next() {
    int i = Ascii.nextUnusual(bytes, nextStart, limit);
    if (i < limit && bytes[i] == '\n') {
      return moveTo(i, i + 1, true);
    }
    for (int first = i; i < limit; i = Ascii.nextUnusual(bytes, i + 1, limit)) {
      if (bytes[i] == '\n') {
        return moveTo(i, i + 1, false);
      } else if (bytes[i] == '\r') {
        if (i + 1 < limit && bytes[i + 1] == '\n') {
          return moveTo(i, i + 2, i == first);
        } else if (returnEndsLine && (i + 1 < limit || ended)) {
          return moveTo(i, i + 1, i == first);
        }
      }
    }
    return ended && nextStart < limit && moveTo(limit, limit, false);
  }

  private boolean moveTo(int lineEnd, int afterLineEnd, boolean isPlain) {
    number++;
    start = nextStart;
    end = lineEnd;
    nextStart = afterLineEnd;
    plain = isPlain;
    if (end - start > MAX_BYTES) {
      throw tooLong(number);
    }
    return true;
  }

  /** Makes the line that starts at this index, and has this number, the next one again. */
  void rewind(int lineStart, long lineNumber) {
    nextStart = lineStart;
    number = lineNumber - 1;
  }

  private Failure tooLong(long line) {
    return new Failure(
        "Line %d of %s is longer than the limit of 1 MiB. Give one key on each line, and close"
            + " every quote.",
        line, name);
  }

  /** Throws if the range holds bytes that {@link Decoding} could not convert. */
  public void checkDecoded(int from, int to) {
    if (nulIsInvalid && Ascii.nextOf(bytes, from, to, (byte) 0, (byte) 0) < to) {
      throw new BadLine.NotText();
    }
  }

  /** Returns whether the buffer has more control characters than text with a few faults has. */
  public boolean looksBinary() {
    int controls = 0;
    for (int i = 0; i < limit; i++) {
      // Leaves out white space and the escape of colour codes. Random bytes have 10%.
      byte b = bytes[i];
      controls += (b >= 0 && b < '\t') || (b > '\r' && b < ' ' && b != 0x1b) ? 1 : 0;
    }
    return controls >= 8 && controls > limit / 20;
  }

  /** Returns whether the input has ended, so that the buffer holds all that is left. */
  public boolean ended() {
    return ended;
  }

  public boolean startsWith(byte[] prefix, int from) {
    return end - from >= prefix.length
        && Arrays.equals(bytes, from, from + prefix.length, prefix, 0, prefix.length);
  }

  public String text() {
    return new String(bytes, start, end - start, UTF_8);
  }

  /** Returns what messages call the input. */
  public String name() {
    return name;
  }

  public Decoding decoding() {
    return input;
  }

  public byte[] bytes() {
    return bytes;
  }

  /** Returns the line's number, from 1. */
  public long number() {
    return number;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** As {@link #end}, but past the CR of a CRLF, so that printing an LF restores the line end. */
  int endBeforeLineFeed() {
    return Math.max(end, nextStart - 1);
  }

  int limit() {
    return limit;
  }

  /** Returns true only for a line of ASCII without control characters. */
  public boolean plain() {
    return plain;
  }
}
