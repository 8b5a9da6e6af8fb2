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
  private static final Path STANDARD_INPUT = Path.of("/dev/stdin");
  private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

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
    return Files.isRegularFile(STANDARD_OUTPUT)
        ? this
        : new Streams(in, out, err, Progress.hidden());
  }

  /** Says what a command has saved. It never fails, or the user would make the change again. */
  public void report(String line) {
    progress.clear();
    out.print(line + "\n");
    try {
      out.flush();
    } catch (IOException | Failure notPrinted) {
      note(line);
    }
  }

  /** Prints one line on standard error. */
  public void note(String line) {
    progress.clear();
    err.println("bloom: " + Failure.oneLine(line));
  }

  /** Refuses a standard input that is closed, or is the file that the output goes to. */
  public void checkStandardInput() throws IOException {
    if (in instanceof FileInputStream && Files.isRegularFile(STANDARD_INPUT)) {
      // The first file that the JVM opens for itself takes the place of a closed descriptor.
      Path modules = Path.of(System.getProperty("java.home"), "lib", "modules");
      if (Files.exists(modules) && Files.isSameFile(STANDARD_INPUT, modules)) {
        throw new Failure("Standard input is closed. Give the keys in a file or through a pipe.");
      }
      checkNotOutput(STANDARD_INPUT, "The file on standard input");
    }
  }

  /** Refuses to read the file that standard output goes to, which could go on for ever. */
  public static void checkNotOutput(Path file, String name) throws IOException {
    if (Files.isRegularFile(STANDARD_OUTPUT) && Files.isSameFile(file, STANDARD_OUTPUT)) {
      throw new Failure("%s is also the output. Send the output to another file.", name);
    }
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
