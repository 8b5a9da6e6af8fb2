package io.bloomkit.cli.terminal;

import java.io.IOException;

/** Turns a filter that does not fit in the heap into an error that says how much it needs. */
public final class Heap {
  /** Room for buffers and the young generation, in the heap that an error suggests. */
  private static final long WORKING_BYTES = 64 << 20;

  public interface Allocation<F> {
    F run() throws IOException;
  }

  private Heap() {}

  /** Runs an allocation after which filters will take {@code bytes} in all. */
  public static <F> F allocate(long bytes, Allocation<F> allocation) throws IOException {
    try {
      if (bytes < Runtime.getRuntime().maxMemory()) {
        return allocation.run();
      }
    } catch (OutOfMemoryError e) {
      // Reported below, like a size that was never worth trying.
    }
    throw new Failure(
        "The filter needs %s of memory. %s",
        Quantities.formatBytes(bytes), advice(bytes + bytes / 4 + WORKING_BYTES));
  }

  static String advice(long bytes) {
    return "The Java heap is limited to %s: raise it, as with JAVA_OPTS=-Xmx%sm."
        .formatted(Quantities.formatBytes(Runtime.getRuntime().maxMemory()), bytes >> 20);
  }
}
