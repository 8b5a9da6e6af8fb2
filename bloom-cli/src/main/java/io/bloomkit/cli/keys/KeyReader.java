package io.bloomkit.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.cli.keys.KeyType.BadKey;
import io.bloomkit.cli.keys.KeyType.NotText;
import io.bloomkit.cli.terminal.Failure;
import java.io.IOException;

/**
 * Splits an input into lines and parses them. It passes on a batch after every read, so nothing is
 * held back when the input pauses.
 */
public final class KeyReader {
  public static final int MAX_LINE_BYTES = 1 << 20;

  private final String name;
  private final Decoding input;
  private final LineCoder coder;
  private final boolean returnEndsLine;

  /** Has room for the longest line, its carriage return, a chunk, and a word read past it. */
  private final byte[] buffer = new byte[MAX_LINE_BYTES + 1 + Decoding.CHUNK + Long.BYTES];

  private final KeyBatch batch = new KeyBatch(buffer, KeyBatch.CAPACITY);
  private long lineNumber = 1;
  private boolean afterReturn;

  /** The control and non-ASCII bytes in the unfinished line. */
  private int unusualBytes;

  KeyReader(String name, Decoding input, LineCoder coder) {
    this.name = name;
    this.input = input;
    this.coder = coder;
    this.returnEndsLine = !coder.type().verbatim();
  }

  void readAll(KeyBatch.Sink sink) throws IOException {
    try {
      int held = 0;
      for (int count = input.read(buffer, 0); count >= 0; count = input.read(buffer, held)) {
        int end = held + count;
        int rest = takeLines(held, end);
        batch.drainTo(sink);
        held = end - rest;
        if (held > MAX_LINE_BYTES + 1) {
          throw tooLong();
        }
        System.arraycopy(buffer, rest, buffer, 0, rest == 0 ? 0 : held);
      }
      if (held > 0) {
        takeLine(0, held);
        batch.drainTo(sink);
      }
    } catch (BadKey e) {
      batch.drainTo(sink);
      throw new Failure("Line %d of %s %s.", lineNumber, name, explain(e));
    }
  }

  /** Takes the lines that end in [from, to), and returns where the unfinished one starts. */
  private int takeLines(int from, int to) {
    int start = 0;
    for (int i = Ascii.nextUnusual(buffer, from, to);
        i < to;
        i = Ascii.nextUnusual(buffer, i + 1, to)) {
      if (buffer[i] == '\n') {
        if (!(afterReturn && i == start)) {
          int returns = i > start && buffer[i - 1] == '\r' ? 1 : 0;
          unusualBytes -= returns;
          takeLine(start, i - returns);
        }
        afterReturn = false;
        start = i + 1;
      } else if (buffer[i] == '\r' && returnEndsLine) {
        takeLine(start, i);
        afterReturn = true;
        start = i + 1;
      } else if (buffer[i] == 0 && !input.charset().equals(UTF_8)) {
        throw new NotText();
      } else {
        unusualBytes++;
      }
    }
    return start;
  }

  private void takeLine(int start, int end) {
    if (end - start > MAX_LINE_BYTES) {
      throw tooLong();
    }
    coder.add(batch, start, end, unusualBytes == 0);
    unusualBytes = 0;
    lineNumber++;
  }

  private static BadKey tooLong() {
    return new BadKey("is longer than the limit of 1 MiB. Give one key on each line");
  }

  private String explain(BadKey problem) {
    return problem instanceof NotText
        ? "is not valid "
            + input.charset()
            + " text. Name its encoding with --encoding, such as windows-1252 or UTF-16LE, or"
            + " build with --keys exact to take bytes as they are"
        : String.valueOf(problem.getMessage());
  }
}
