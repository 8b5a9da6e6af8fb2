package io.bloomkit.internal.hash;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/** The hash functions of the file format. Changing a value here loses every stored key. */
public final class Hashes {
  /** 2^64 divided by the golden ratio. */
  public static final long GOLDEN = 0x9e3779b97f4a7c15L;

  static final Hasher64 XXH3 = Hashing.xxh3_64();

  /** The high half of a marked hash. Any value would do. */
  private static final long MARK = 0xb7e15162L;

  private Hashes() {}

  /** SplitMix64's output function: a bijection, so two long keys never share a hash. */
  public static long ofLong(long key) {
    long z = (key ^ (key >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }

  public static long ofBytes(byte[] bytes) {
    return XXH3.hashBytesToLong(bytes, 0, bytes.length);
  }

  public static long ofBytes(byte[] bytes, int offset, int length) {
    return XXH3.hashBytesToLong(bytes, offset, length);
  }

  /** Equals the hash of the chars as little-endian byte pairs. */
  public static long ofChars(CharSequence chars) {
    return XXH3.hashCharsToLong(chars);
  }

  /**
   * Marks the hash of text that JDKs normalise differently, so that a filter can tell from the hash
   * alone that it may hold the key under another: see {@link OldKeys}.
   */
  public static long mark(long hash) {
    return MARK << 32 | hash >>> 32;
  }

  public static boolean isMarked(long hash) {
    return hash >>> 32 == MARK;
  }

  /**
   * The odd multiplier that turns a key's hash into one table's <i>spread</i>, from which all its
   * positions follow. The seed enters here, after hashing, so one hash serves every filter.
   */
  public static long multiplier(long seed, int table) {
    return ofLong(seed + (table + 1) * GOLDEN) | 1;
  }

  /** Maps the top bits of {@code bits} evenly onto [0, range). */
  public static long reduce(long bits, long range) {
    return Math.multiplyHigh(bits >>> 1, range << 1);
  }
}
