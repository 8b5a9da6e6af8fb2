package io.bloomkit.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Standard output, gathered until {@link #flush}. Unlike System.out it reports a failed write. */
public final class Output {
  public static final byte[] NO_LABEL = {};

  /** The reader has gone, which ends a command but is no error. */
  public static final class ClosedPipe extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final OutputStream out;
  private byte[] buffer = new byte[1 << 16];
  private int length;

  public Output(OutputStream out) {
    this.out = out;
  }

  public void print(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    append(bytes, 0, bytes.length);
  }

  /** Prints a label and a line. */
  public void printLine(byte[] label, byte[] bytes, int start, int end) {
    append(label, 0, label.length);
    append(bytes, start, end);
    buffer[length++] = '\n';
  }

  /** Always leaves room for a line feed. */
  private void append(byte[] bytes, int start, int end) {
    int needed = length + (end - start) + 1;
    if (needed > buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * needed);
    }
    System.arraycopy(bytes, start, buffer, length, end - start);
    length += end - start;
  }

  public void flush() throws IOException {
    if (length == 0) {
      return;
    }
    int pending = length;
    length = 0;
    try {
      out.write(buffer, 0, pending);
    } catch (IOException e) {
      if (isPipe()) {
        throw new ClosedPipe();
      }
      throw new Failure("Cannot write to standard output: %s.", Failure.reason(e));
    }
  }

  /** A pipe has no position. The text of the exception would do too, but depends on the locale. */
  private boolean isPipe() {
    try {
      return out instanceof FileOutputStream file && file.getChannel().position() < 0;
    } catch (IOException noPosition) {
      return true;
    }
  }
}
