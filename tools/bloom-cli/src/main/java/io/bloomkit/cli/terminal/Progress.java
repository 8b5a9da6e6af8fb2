package io.bloomkit.cli.terminal;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.function.LongSupplier;

/** A one-line progress bar that appears only once the work has taken a second. */
public final class Progress {
  private static final long DELAY_NANOS = 1_000_000_000;
  private static final long REDRAW_NANOS = 100_000_000;
  private static final int WIDTH = 30;

  /** Less than this from a pipe or a keyboard is waiting, not work. */
  private static final long LEAST_BYTES = 1 << 20;

  private final PrintStream terminal;
  private final LongSupplier clock;
  private long nextDraw;
  private int shown;

  public Progress(PrintStream terminal, LongSupplier nanoClock) {
    this.terminal = terminal;
    this.clock = nanoClock;
    this.nextDraw = nanoClock.getAsLong() + DELAY_NANOS;
  }

  public static Progress hidden() {
    return new Progress(
        new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8), () -> 0);
  }

  /** Shows a share of the total or, if that is 0 for unknown, a number of bytes. */
  public void update(String task, long done, long total) {
    long now = clock.getAsLong();
    if (now - nextDraw < 0 || (total == 0 && done < LEAST_BYTES)) {
      return;
    }
    nextDraw = now + REDRAW_NANOS;
    draw(task + " " + (total == 0 ? Quantities.formatBytes(done) : bar(done, total)));
  }

  private static String bar(long done, long total) {
    int percent = (int) Math.min(100, 100 * done / total);
    int filled = percent * WIDTH / 100;
    return "[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + percent + "%";
  }

  public void clear() {
    if (shown > 0) {
      draw("");
    }
  }

  private void draw(String line) {
    terminal.print(line + " ".repeat(Math.max(0, shown - line.length())) + "\r");
    terminal.flush();
    shown = line.length();
  }
}
