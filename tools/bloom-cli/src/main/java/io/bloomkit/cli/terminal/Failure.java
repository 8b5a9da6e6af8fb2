package io.bloomkit.cli.terminal;

import io.bloomkit.scalable.FilterFullException;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A refusal or an error whose message names the cause and the way out. */
@SuppressWarnings("AnnotateFormatMethod") // The annotation would be one more dependency.
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Failure(String format, @Nullable Object... values) {
    super(String.format(Locale.ROOT, format, values));
  }

  /** Returns one line about anything that can end a command. */
  public static String describe(Throwable error) {
    return oneLine(message(error));
  }

  /** A file's or a column's name may hold line breaks, or codes that a terminal would obey. */
  static String oneLine(String text) {
    return text.replaceAll("\\R\\s*|\\p{Cc}", " ");
  }

  /** Returns what went wrong with a file, without its name. */
  public static String reason(IOException error) {
    if (error instanceof NoSuchFileException) {
      return "no such file or folder";
    } else if (error instanceof AccessDeniedException) {
      return "permission denied";
    } else if (error instanceof ClosedByInterruptException) {
      return "interrupted";
    }
    return error.getMessage() == null ? error.toString() : error.getMessage();
  }

  private static String message(Throwable error) {
    if (error instanceof NoSuchFileException missing) {
      return missing.getFile() + ": " + reason(missing);
    } else if (error instanceof AccessDeniedException denied) {
      return denied.getFile() + ": " + reason(denied);
    } else if (error instanceof IOException io) {
      return reason(io);
    } else if (error instanceof OutOfMemoryError) {
      return "Out of memory. " + Heap.advice(Runtime.getRuntime().maxMemory() * 2);
    }
    boolean worded =
        error instanceof Failure
            || error instanceof IllegalArgumentException
            || error instanceof FilterFullException;
    return worded && error.getMessage() != null ? error.getMessage() : error.toString();
  }
}
