package io.bloomkit.internal.hash;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.ByteAccess;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.charset.Charset;
import java.util.function.Function;

/**
 * Hashes strings by their bytes, and ASCII ones without allocating. An array for each key is quick
 * to make, but the stream of them pushes the filter out of the processor's cache.
 */
public final class StringHashes {
  /** Up to here, reading the chars in place beats copying them. */
  private static final int MAX_IN_PLACE = 16;

  private static final int MAX_COPIED = 256;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  /** A bare array pins no class loader. */
  private static final ThreadLocal<byte[]> COPY =
      ThreadLocal.withInitial(() -> new byte[MAX_COPIED + Long.BYTES]);

  private static final ByteAccess<String> ASCII_BYTES =
      new ByteAccess<>() {
        @Override
        public byte getByte(String text, long index) {
          return (byte) text.charAt((int) index);
        }

        @Override
        public int getInt(String text, long index) {
          int i = (int) index;
          return text.charAt(i)
              | (text.charAt(i + 1) << 8)
              | (text.charAt(i + 2) << 16)
              | (text.charAt(i + 3) << 24);
        }

        @Override
        public long getLong(String text, long index) {
          return Integer.toUnsignedLong(getInt(text, index))
              | ((long) getInt(text, index + 4) << 32);
        }
      };

  private StringHashes() {}

  /** Equals the hash of {@code text.getBytes(charset)}. */
  public static long of(String text, Charset charset) {
    return charset.equals(UTF_8)
        ? of(text, other -> other.getBytes(UTF_8))
        : Hashes.ofBytes(text.getBytes(charset));
  }

  /** Equals the hash of what {@code encoder} gives, provided that it leaves ASCII as it is. */
  @SuppressWarnings("deprecation") // That getBytes drops high bytes, which are zero here.
  public static long of(String text, Function<String, byte[]> encoder) {
    int length = text.length();
    if (length <= MAX_IN_PLACE) {
      if (hasNoCharAbove(0x7f, text)) {
        return Hashes.XXH3.hashBytesToLong(text, 0, length, ASCII_BYTES);
      }
    } else if (length <= MAX_COPIED && hasNoCharAbove(0xff, text)) {
      byte[] copy = COPY.get();
      WORD.set(copy, length & -Long.BYTES, 0L);
      text.getBytes(0, length, copy, 0);
      long allBits = 0;
      for (int i = 0; i < length; i += Long.BYTES) {
        allBits |= (long) WORD.get(copy, i);
      }
      if ((allBits & HIGH_BITS) == 0) {
        return Hashes.ofBytes(copy, 0, length);
      }
    }
    return Hashes.ofBytes(encoder.apply(text));
  }

  /** With 0xff, the JIT drops this loop for every string that the JVM stores as single bytes. */
  private static boolean hasNoCharAbove(int max, String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > max) {
        return false;
      }
    }
    return true;
  }
}
