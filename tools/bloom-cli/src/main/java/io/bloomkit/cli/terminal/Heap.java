package io.bloomkit.cli.terminal;

/** Checks the size of the Java heap, and keeps it near what a command needs. */
public final class Heap {
  /** Room for buffers and the young generation, in the heap that an error suggests. */
  private static final long WORKING_BYTES = 64 << 20;

  private Heap() {}

  /** Refuses work whose filters take more than the whole heap, and says how much it needs. */
  public static void require(long bytes) {
    if (bytes >= Runtime.getRuntime().maxMemory()) {
      throw new Failure(
          "The filter needs %s of memory. %s",
          Quantities.formatBytes(bytes), advice(bytes + bytes / 4 + WORKING_BYTES));
    }
  }

  /** Returns whether a filter of this size leaves ample room for other work. */
  public static boolean fitsEasily(long bytes) {
    return bytes < Runtime.getRuntime().maxMemory() / 2;
  }

  /**
   * Returns a task that collects garbage whenever the heap's use has doubled. Left to itself, the
   * JVM lets large dead arrays pile up to the heap's limit, which is most of the machine's memory.
   */
  public static Runnable collector() {
    return new Runnable() {
      private long limit = WORKING_BYTES;

      @Override
      public void run() {
        if (used() > limit) {
          System.gc();
          limit = 2 * used() + WORKING_BYTES;
        }
      }
    };
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  static String advice(long bytes) {
    return "The Java heap is limited to %s: raise it, as with JAVA_OPTS=-Xmx%sm."
        .formatted(Quantities.formatBytes(Runtime.getRuntime().maxMemory()), bytes >> 20);
  }
}
