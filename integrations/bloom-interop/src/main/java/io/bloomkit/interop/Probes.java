package io.bloomkit.interop;

/**
 * A key's probes. In all four formats they are {@code first, first + step, ...} in wrapping
 * arithmetic, which {@link ProbeTable} turns into positions.
 */
record Probes(long first, long step) {
  /** The 32-bit {@code a + b, a + 2b, ...}, kept in the upper halves, where it wraps as ints do. */
  static Probes narrow(int a, int b) {
    return new Probes((long) (a + b) << Integer.SIZE, (long) b << Integer.SIZE);
  }
}
