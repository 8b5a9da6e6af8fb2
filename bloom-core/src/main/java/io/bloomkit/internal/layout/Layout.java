package io.bloomkit.internal.layout;

import io.bloomkit.internal.hash.Hashes;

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

  /** The number of words that one key touches. A probe is one such word, with the mask for it. */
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
    return Math.min(1, probeRate(keys) + hashFloor(keys));
  }

  /** The chance that an absent key shares its whole 64-bit hash with one of {@code keys}. */
  static double hashFloor(double keys) {
    return keys * 0x1p-64;
  }
}
