package io.bloomkit.bench.lab;

import io.bloomkit.bench.lab.keys.KeyFile;
import io.bloomkit.bench.lab.keys.Keys;
import io.bloomkit.internal.hash.Hashes;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongFunction;

/** Where members and absent keys come from. Each filter gets a draw of its own. Immutable. */
public final class KeySource {
  private static final long ENDLESS = Long.MAX_VALUE;
  private static final String CODE_ALPHABET =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  private static final int CODE_LENGTH = 5;

  /** Consecutive longs from a random start. */
  public static final KeySource SEQUENTIAL =
      new KeySource("sequential", ENDLESS, 0, seed -> new Keys.Numbers(i -> start(seed) + i));

  /** Distinct random longs. */
  public static final KeySource RANDOM =
      new KeySource("random", ENDLESS, 0, seed -> new Keys.Numbers(i -> Hashes.ofLong(seed + i)));

  /** URLs that share a long prefix and end in consecutive numbers. */
  public static final KeySource URL =
      new KeySource(
          "url",
          ENDLESS,
          0,
          seed -> new Keys.Texts(i -> "https://example.com/shop/item?id=" + (start(seed) + i)));

  /** Random codes of five letters and digits, like those of a link shortener. */
  public static final KeySource CODES =
      shuffled("codes", (long) Math.pow(CODE_ALPHABET.length(), CODE_LENGTH), 0, KeySource::code);

  /** The sources that need no file. */
  public static final List<KeySource> BUILT_IN = List.of(SEQUENTIAL, RANDOM, URL, CODES);

  private final String name;
  private final long size;
  private final long duplicates;
  private final LongFunction<Keys> bySeed;

  private KeySource(String name, long size, long duplicates, LongFunction<Keys> bySeed) {
    this.name = name;
    this.size = size;
    this.duplicates = duplicates;
    this.bySeed = bySeed;
  }

  /**
   * Reads one key from each line. White space at either end, blank lines, repeats and whether
   * accents are composed do not matter.
   *
   * @throws IOException naming the file, if it is unreadable, empty, above 1 GiB or not in that
   *     charset
   */
  public static KeySource file(Path file, Charset charset) throws IOException {
    KeyFile content = KeyFile.read(file, charset);
    List<String> keys = content.keys();
    return shuffled(
        String.valueOf(file.getFileName()),
        keys.size(),
        content.duplicates(),
        i -> keys.get((int) i));
  }

  /** Returns the name that tables and plots give it. */
  public String name() {
    return name;
  }

  /** Returns the number of distinct keys. */
  public long size() {
    return size;
  }

  /** Returns how many lines of its file repeated a key. */
  public long duplicates() {
    return duplicates;
  }

  /** Returns whether its keys are strings, rather than longs. */
  public boolean isText() {
    return draw(0) instanceof Keys.Texts;
  }

  /** Returns the keys of one filter. */
  public Keys draw(long seed) {
    return bySeed.apply(seed);
  }

  private static long start(long seed) {
    return seed >>> 16;
  }

  private static KeySource shuffled(
      String name, long size, long duplicates, LongFunction<String> key) {
    return new KeySource(
        name, size, duplicates, seed -> new Keys.Texts(i -> key.apply(shuffle(i, size, seed))));
  }

  /**
   * A seeded permutation of [0, size) that needs no memory: a Feistel network on the next even
   * number of bits, repeated until the result is in range.
   */
  private static long shuffle(long index, long size, long seed) {
    int half = (Long.SIZE - Long.numberOfLeadingZeros(size - 1) + 1) / 2;
    long mask = (1L << half) - 1;
    long value = index;
    do {
      for (int round = 0; round < 4; round++) {
        long right = value & mask;
        long noise = Hashes.ofLong(seed + round * Hashes.GOLDEN + right) & mask;
        value = (right << half) | ((value >>> half) ^ noise);
      }
    } while (value >= size);
    return value;
  }

  private static String code(long number) {
    char[] code = new char[CODE_LENGTH];
    long rest = number;
    for (int i = 0; i < CODE_LENGTH; i++) {
      code[i] = CODE_ALPHABET.charAt((int) (rest % CODE_ALPHABET.length()));
      rest /= CODE_ALPHABET.length();
    }
    return new String(code);
  }
}
