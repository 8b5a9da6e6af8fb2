package io.bloomkit.bench.fpr;

import io.bloomkit.bench.lab.Lab;
import java.io.PrintWriter;

/** Shows the lab's notes and a progress bar. The bar only appends, so it also suits a log. */
final class Progress implements Lab.Listener, AutoCloseable {
  private static final String SCALE = "0%        25%         50%          75%        100%";

  private final PrintWriter err;
  private int drawn = -1;
  private boolean closed;

  Progress(PrintWriter err) {
    this.err = err;
  }

  @Override
  public synchronized void note(String text) {
    endBar();
    err.println(FprCommand.inOptions(text));
    err.flush();
  }

  @Override
  public synchronized void progress(double share) {
    int length = (int) Math.round(share * SCALE.length());
    if (closed || length <= drawn) {
      return;
    }
    if (drawn < 0) {
      err.println(SCALE);
      drawn = 0;
    }
    err.print("#".repeat(length - drawn));
    err.flush();
    drawn = length;
  }

  @Override
  public synchronized void close() {
    closed = true;
    endBar();
  }

  private void endBar() {
    if (drawn >= 0) {
      err.println();
      err.flush();
      drawn = -1;
    }
  }
}
