package io.bloomkit.cli.keys;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Works on text eight bytes at a time, so a buffer needs that much room past its text. A search
 * that finds nothing gives its limit or more. A carry between bytes can only come from one that is
 * not ASCII, and only spoils those after it.
 */
final class Ascii {
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long TOP_BITS = EACH_BYTE << 7;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Ascii() {}

  static long word(byte[] bytes, int index) {
    return (long) WORDS.get(bytes, index);
  }

  static void setWord(byte[] bytes, int index, long word) {
    WORDS.set(bytes, index, word);
  }

  static long toLowerCase(long word) {
    return word | (within(word, 'A', 'Z') >>> 2);
  }

  /** Finds the next byte that is below a space or is not ASCII. */
  static int nextUnusual(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i += Long.BYTES) {
      long word = word(bytes, i);
      long marks = (word | (word - ' ' * EACH_BYTE)) & TOP_BITS;
      if (marks != 0) {
        return i + firstMarked(marks);
      }
    }
    return to;
  }

  /** Finds the next byte of ASCII text that is no hexadecimal digit. */
  static int nextNonHex(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i += Long.BYTES) {
      long word = word(bytes, i);
      long marks = TOP_BITS & ~(within(word, '0', '9') | within(toLowerCase(word), 'a', 'f'));
      if (marks != 0) {
        return i + firstMarked(marks);
      }
    }
    return to;
  }

  /** Sets the top bit of each byte from {@code low} to {@code high}. */
  private static long within(long word, char low, char high) {
    return (word + (0x80 - low) * EACH_BYTE) & ~(word + (0x7f - high) * EACH_BYTE) & TOP_BITS;
  }

  private static int firstMarked(long marks) {
    return Long.numberOfTrailingZeros(marks) / Byte.SIZE;
  }
}
