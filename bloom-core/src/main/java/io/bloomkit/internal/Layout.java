package io.bloomkit.internal;

/**
 * Where a key's slots lie in a table of 64-bit words, and what rate follows from that. Immutable. A
 * layout sees only a key's spread: its hash times {@link Hashes#multiplier}.
 */
public sealed interface Layout permits PairedLayout, ClassicLayout {
  /** Just under 16 GiB: the longest array that a JVM allocates, less padding. */
  int MAX_WORDS = Integer.MAX_VALUE - 63;

  int words();

  default long bytes() {
    return (long) words() * Long.BYTES;
  }

  /** The number of bits or counters. */
  long slots();

  /** The number of slots that one key sets. */
  int slotsPerKey();

  /** The number of word-and-mask pairs of one key. */
  int probes();

  /** The index of the word of one probe. */
  int word(long spread, int probe);

  /** The slots of one probe: bits, or the lowest bits of counters. */
  long mask(long spread, int probe);

  /** The mean false-positive rate with this many keys, leaving out collisions of whole hashes. */
  double probeRate(double keys);

  /** The logarithm of the chance that one key leaves a given slot untouched. */
  double logSlotMissChance();

  /** The mean false-positive rate with this many distinct keys. */
  default double rate(double keys) {
    return Math.min(1, probeRate(keys) + Sizing.hashFloor(keys));
  }
}
