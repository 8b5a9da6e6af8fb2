package io.bloomkit.internal.hash;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/*
 * Copying a short string and calling hash4j takes several branches that depend on its length, and real
 * keys differ in length unpredictably. But XXH3 reads up to 32 bytes as two pieces, from the front and
 * from the back, which overlap in the middle. So this class fetches just those pieces, and does XXH3's
 * arithmetic on them itself. They cover every character, so the check for ASCII and the change of
 * case happen on the way.
 */
/** The XXH3 hash of a short ASCII string, with no allocation and few branches on its length. */
final class AsciiHashes {
  /** Also the true hash of one string in 2^64, for which the caller's slower way gives the same. */
  static final long DECLINED = 0;

  private static final int MAX_LENGTH = 32;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  /** The first 56 bytes of XXH3's default secret. */
  private static final long[] SECRET = {
    0xbe4ba423396cfeb8L,
    0x1cad21f72c81017cL,
    0xdb979083e96dd4deL,
    0x1f67b3b7a4a44072L,
    0x78e5c0cc4ee679cbL,
    0x2172ffcc7dd05a82L,
    0x8e2443f7744608b8L,
  };

  private static final long SECRET_TO_3 = (SECRET[0] ^ (SECRET[0] >>> 32)) & 0xffffffffL;
  private static final long SECRET_TO_8 = SECRET[1] ^ SECRET[2];
  private static final long SECRET_FRONT_TO_16 = SECRET[3] ^ SECRET[4];
  private static final long SECRET_BACK_TO_16 = SECRET[5] ^ SECRET[6];

  private AsciiHashes() {}

  /** Hashes the chars from {@code start} to {@code end}, or returns {@link #DECLINED}. */
  static long of(String text, int start, int end, boolean lowerCase) {
    int length = end - start;
    if (length > MAX_LENGTH || !isLatin1(text)) {
      return DECLINED;
    } else if (length > 16) {
      return upTo32(text, start, end, lowerCase);
    }
    return length < 4 ? upTo3(text, start, end, lowerCase) : upTo16(text, start, end, lowerCase);
  }

  /** The JIT drops this loop for every string that the JVM stores as single bytes. */
  private static boolean isLatin1(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0xff) {
        return false;
      }
    }
    return true;
  }

  private static long upTo3(String text, int start, int end, boolean lowerCase) {
    int length = end - start;
    if (length == 0) {
      return Hashes.ofChars("");
    }
    long chars =
        text.charAt(end - 1) | text.charAt(start) << 16 | text.charAt(start + length / 2) << 24;
    long h = (cased(chars, lowerCase) | length << 8) ^ SECRET_TO_3;
    h *= 0xc2b2ae3d27d4eb4fL;
    h = (h ^ (h >>> 29)) * 0x165667b19e3779f9L;
    return ifAscii(chars, h ^ (h >>> 32));
  }

  /** XXH3 has one formula for up to 8 bytes and another for more. Doing both beats guessing. */
  private static long upTo16(String text, int start, int end, boolean lowerCase) {
    int length = end - start;
    int above8 = (8 - length) >> 31;
    int step = 4 & above8;
    long front = fourChars(text, start) | (long) fourChars(text, start + step) << 32;
    long back = fourChars(text, end - 4 - step) | (long) fourChars(text, end - 4) << 32;
    return ifAscii(
        front | back, upTo16(cased(front, lowerCase), cased(back, lowerCase), length, above8));
  }

  private static long upTo16(long front, long back, int length, long above8) {
    long small = (front << 32 | back >>> 32) ^ SECRET_TO_8;
    small ^= Long.rotateLeft(small, 49) ^ Long.rotateLeft(small, 24);
    small *= 0x9fb21c651e98df25L;
    small = (small ^ ((small >>> 35) + length)) * 0x9fb21c651e98df25L;
    small ^= small >>> 28;

    long low = front ^ SECRET_FRONT_TO_16;
    long high = back ^ SECRET_BACK_TO_16;
    long large = avalanche(length + Long.reverseBytes(low) + high + foldedProduct(low, high));
    return small ^ ((small ^ large) & above8);
  }

  private static long upTo32(String text, int start, int end, boolean lowerCase) {
    long first = eightChars(text, start);
    long second = eightChars(text, start + 8);
    long third = eightChars(text, end - 16);
    long fourth = eightChars(text, end - 8);
    long sum =
        (end - start) * 0x9e3779b185ebca87L
            + foldedProduct(
                cased(first, lowerCase) ^ SECRET[0], cased(second, lowerCase) ^ SECRET[1])
            + foldedProduct(
                cased(third, lowerCase) ^ SECRET[2], cased(fourth, lowerCase) ^ SECRET[3]);
    return ifAscii(first | second | third | fourth, avalanche(sum));
  }

  private static long eightChars(String text, int at) {
    return fourChars(text, at) | (long) fourChars(text, at + 4) << 32;
  }

  private static int fourChars(String text, int at) {
    return text.charAt(at)
        | text.charAt(at + 1) << 8
        | text.charAt(at + 2) << 16
        | text.charAt(at + 3) << 24;
  }

  /** Lowers the letters of ASCII text of any length. */
  static void lowerCase(byte[] ascii) {
    int i = 0;
    for (; i + Long.BYTES <= ascii.length; i += Long.BYTES) {
      WORD.set(ascii, i, cased((long) WORD.get(ascii, i), true));
    }
    for (; i < ascii.length; i++) {
      ascii[i] = (byte) cased(ascii[i], true);
    }
  }

  /** Lowers eight letters at once. Each sum carries into a byte's high bit from that letter on. */
  private static long cased(long chars, boolean lowerCase) {
    if (!lowerCase) {
      return chars;
    }
    long fromA = chars + (0x80 - 'A') * EACH_BYTE;
    long pastZ = chars + (0x7f - 'Z') * EACH_BYTE;
    return chars | (fromA & ~pastZ & HIGH_BITS) >>> 2;
  }

  private static long ifAscii(long chars, long hash) {
    return (chars & HIGH_BITS) == 0 ? hash : DECLINED;
  }

  /** The two halves of the unsigned 128-bit product, combined by exclusive or. */
  private static long foldedProduct(long a, long b) {
    return (a * b) ^ (Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a));
  }

  private static long avalanche(long sum) {
    long h = (sum ^ (sum >>> 37)) * 0x165667919e3779f9L;
    return h ^ (h >>> 32);
  }
}
