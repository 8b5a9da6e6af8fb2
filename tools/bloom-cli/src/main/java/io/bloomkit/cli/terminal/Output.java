package io.bloomkit.cli.terminal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output, gathered until {@link #flush}. Unlike System.out it reports a failed write. */
public final class Output {
  /** The reader has gone, which ends a command but is no error. */
  public static final class ClosedPipe extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final OutputStream out;
  private final StringBuilder pending = new StringBuilder();

  public Output(OutputStream out) {
    this.out = out;
  }

  public void print(String text) {
    pending.append(new String(text.getBytes(UTF_8), ISO_8859_1));
  }

  /** Takes strings with one char for each byte, as the input is held. */
  public void printLine(String label, String line) {
    pending.append(label).append(line).append('\n');
  }

  public void flush() throws IOException {
    if (pending.isEmpty()) {
      return;
    }
    byte[] bytes = pending.toString().getBytes(ISO_8859_1);
    pending.setLength(0);
    try {
      out.write(bytes);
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
