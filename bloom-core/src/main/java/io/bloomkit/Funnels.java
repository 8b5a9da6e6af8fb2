package io.bloomkit;

import io.bloomkit.internal.layout.Checks;
import java.nio.charset.Charset;
import java.util.Objects;
import java.util.UUID;

/** The built-in funnels. All are thread-safe and serializable. */
public final class Funnels {
  private static final int MAX_NAME_LENGTH = 200;

  private Funnels() {}

  /** Returns the funnel for longs, which also allows {@link BloomFilter#putLong}. */
  public static Funnel<Long> longFunnel() {
    return BuiltInFunnels.Longs.INSTANCE;
  }

  /** Returns the funnel for ints, which also allows {@link BloomFilter#putLong}. */
  public static Funnel<Integer> integerFunnel() {
    return BuiltInFunnels.Integers.INSTANCE;
  }

  /** Returns the funnel for byte arrays, which also allows {@link BloomFilter#putBytes}. */
  public static Funnel<byte[]> byteArrayFunnel() {
    return BuiltInFunnels.ByteArrays.INSTANCE;
  }

  /** Returns the funnel for UUIDs. */
  public static Funnel<UUID> uuidFunnel() {
    return BuiltInFunnels.Uuids.INSTANCE;
  }

  /**
   * Returns a funnel for strings exactly as they are, by their bytes in a charset. Characters that
   * the charset lacks all count as the same one.
   */
  public static Funnel<CharSequence> stringFunnel(Charset charset) {
    return new BuiltInFunnels.Strings(charset);
  }

  /** Returns the funnel for strings exactly as they are, by their UTF-16 code units. */
  public static Funnel<CharSequence> unencodedCharsFunnel() {
    return BuiltInFunnels.Chars.INSTANCE;
  }

  /**
   * Returns the funnel for text that people type. White space at either end, no-break spaces
   * included, does not matter, nor does whether accents are composed (NFC). The hash is the same on
   * every JDK.
   */
  public static Funnel<CharSequence> textFunnel() {
    return TextFunnel.TEXT;
  }

  /**
   * As {@link #textFunnel}, and case does not matter either, in the same way in every locale:
   * "STRASSE" equals "Straße".
   */
  public static Funnel<CharSequence> caselessFunnel() {
    return TextFunnel.CASELESS;
  }

  /**
   * Returns the funnel for the values of a database column that ignores case. It ignores what the
   * usual collations of MySQL, MariaDB and PostgreSQL may ignore: case, accents, width, invisible
   * characters and blanks, so "José " equals "jose". It joins more than any one of them does, which
   * costs a cache guard a query now and then, but hides no row. docs/keys.md lists the collations
   * that it does not cover.
   */
  public static Funnel<CharSequence> columnFunnel() {
    return TextFunnel.COLUMN;
  }

  /**
   * Returns the funnel for digests written as hexadecimal digits, in either case. White space at
   * either end does not matter. Any other character throws {@link IllegalArgumentException}.
   */
  public static Funnel<CharSequence> hexFunnel() {
    return TextFunnel.HEX;
  }

  /**
   * Returns a funnel for sequences that funnels each element in turn. Elements may be sequences.
   */
  public static <E> Funnel<Iterable<? extends E>> sequentialFunnel(Funnel<E> elements) {
    return new BuiltInFunnels.Sequences<>(Objects.requireNonNull(elements, "elements"));
  }

  /**
   * Gives a funnel a name, which files record. It hashes as before, and allows the same calls.
   * Opening or merging is refused if the name differs, or was given to another built-in funnel. Two
   * custom funnels cannot be told apart, so change the name whenever the fields change.
   *
   * @throws IllegalArgumentException unless the name has 1 to 200 characters of valid text
   */
  public static <T> Funnel<T> named(String name, Funnel<T> funnel) {
    Checks.inRange("the name's length", name.length(), 1, MAX_NAME_LENGTH);
    if (name.codePoints().anyMatch(Funnels::isUnprintable)) {
      throw new IllegalArgumentException("the name has a control character or a lone surrogate");
    }
    return new BuiltInFunnels.Named<>(name, Objects.requireNonNull(funnel, "funnel"));
  }

  private static boolean isUnprintable(int codePoint) {
    return Character.isISOControl(codePoint) || Character.getType(codePoint) == Character.SURROGATE;
  }
}
