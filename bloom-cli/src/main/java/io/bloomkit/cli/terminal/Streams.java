package io.bloomkit.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A command's connections to its caller. */
public record Streams(InputStream in, Output out, PrintStream err, Progress progress) {
  public static Streams standard() {
    PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    return new Streams(
        new FileInputStream(FileDescriptor.in),
        new Output(new FileOutputStream(FileDescriptor.out)),
        err,
        errorsGoToTerminal() ? new Progress(err, System::nanoTime) : Progress.hidden());
  }

  /** For commands that print as they work: unless that goes to a file, a bar would garble it. */
  public Streams printingLines() {
    return Files.isRegularFile(Path.of("/dev/stdout"))
        ? this
        : new Streams(in, out, err, Progress.hidden());
  }

  /** Says what a command has done. */
  public void report(String line) {
    out.print(line + "\n");
  }

  /** System.console() speaks only of standard input and output, which are often pipes here. */
  private static boolean errorsGoToTerminal() {
    try {
      String device = Path.of("/dev/stderr").toRealPath().toString();
      return device.startsWith("/dev/pts/")
          || device.startsWith("/dev/tty")
          || Boolean.getBoolean("bloom.terminal");
    } catch (IOException notADevice) {
      return false;
    }
  }
}
