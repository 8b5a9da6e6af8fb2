package io.bloomkit.cli.input;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Works on text eight bytes at a time, so a buffer needs that much room past its text. A search
 * that finds nothing gives its limit or more. The arithmetic can carry from one byte into later
 * ones, but never before the first match, which is the only one that a search uses.
 */
public final class Ascii {
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long TOP_BITS = EACH_BYTE << 7;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Ascii() {}

  public static long word(byte[] bytes, int index) {
    return (long) WORDS.get(bytes, index);
  }

  public static void setWord(byte[] bytes, int index, long word) {
    WORDS.set(bytes, index, word);
  }

  public static long toLowerCase(long word) {
    return word | (within(word, 'A', 'Z') >>> 2);
  }

  /** Finds the next byte that is below a space or is not ASCII. */
  public static int nextUnusual(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i += Long.BYTES) {
      long word = word(bytes, i);
      long marks = (word | (word - ' ' * EACH_BYTE)) & TOP_BITS;
      if (marks != 0) {
        return i + firstMarked(marks);
      }
    }
    return to;
  }

  /** Finds the next byte that is no hexadecimal digit. */
  public static int nextNonHex(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i += Long.BYTES) {
      long word = word(bytes, i);
      long marks =
          TOP_BITS & (word | ~(within(word, '0', '9') | within(toLowerCase(word), 'a', 'f')));
      if (marks != 0) {
        return i + firstMarked(marks);
      }
    }
    return to;
  }

  /** Finds the next byte that is either of two ASCII characters. */
  static int nextOf(byte[] bytes, int from, int to, byte one, byte other) {
    for (int i = from; i < to; i += Long.BYTES) {
      long word = word(bytes, i);
      long marks = zeros(word ^ (one * EACH_BYTE)) | zeros(word ^ (other * EACH_BYTE));
      if (marks != 0) {
        return i + firstMarked(marks);
      }
    }
    return to;
  }

  private static long zeros(long word) {
    return (word - EACH_BYTE) & ~word & TOP_BITS;
  }

  /** Sets the top bit of each byte from {@code low} to {@code high}. */
  private static long within(long word, char low, char high) {
    return (word + (0x80 - low) * EACH_BYTE) & ~(word + (0x7f - high) * EACH_BYTE) & TOP_BITS;
  }

  private static int firstMarked(long marks) {
    return Long.numberOfTrailingZeros(marks) / Byte.SIZE;
  }
}
