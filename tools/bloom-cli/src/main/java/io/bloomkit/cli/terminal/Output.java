package io.bloomkit.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Standard output, gathered until {@link #flush}. Unlike System.out it reports a failed write. */
public final class Output {
  private static final int SHORT_LINE = 2 * Long.BYTES;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  public static final Label NO_LABEL = Label.of("");

  /** Up to eight bytes that go before a line. */
  public record Label(long word, int length) {
    public static Label of(String text) {
      byte[] utf8 = text.getBytes(UTF_8);
      return new Label((long) WORDS.get(Arrays.copyOf(utf8, Long.BYTES), 0), utf8.length);
    }
  }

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
    System.arraycopy(bytes, 0, withRoomFor(bytes.length), length, bytes.length);
    length += bytes.length;
  }

  /** Prints a label and a line. Copying a short line as two words is faster than by its length. */
  public void printLine(Label label, byte[] bytes, int start, int end) {
    int count = end - start;
    byte[] into = withRoomFor(Long.BYTES + SHORT_LINE + count + 1);
    WORDS.set(into, length, label.word);
    int at = length + label.length;
    if (count <= SHORT_LINE && start + SHORT_LINE <= bytes.length) {
      WORDS.set(into, at, (long) WORDS.get(bytes, start));
      WORDS.set(into, at + Long.BYTES, (long) WORDS.get(bytes, start + Long.BYTES));
    } else {
      System.arraycopy(bytes, start, into, at, count);
    }
    into[at + count] = '\n';
    length = at + count + 1;
  }

  private byte[] withRoomFor(int count) {
    if (length + count > buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * (length + count));
    }
    return buffer;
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
