package io.bloomkit.internal.hash;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/*
 * Copying a string and calling hash4j takes four or five branches that depend on its length, most
 * of them in the copy, and real keys differ in length unpredictably. But XXH3 reads an input of up
 * to 128 bytes as two pieces of one fixed size, from the front and from the back, which overlap in
 * the middle. So this class fetches just those pieces, and does XXH3's arithmetic on them itself.
 * The pieces cover every character, so the check for ASCII and the change of case happen on the way.
 */

/** The XXH3 hash of an ASCII string, with no allocation and few branches on its length. */
@SuppressWarnings("deprecation") // That String.getBytes drops high bytes, which are zero here.
final class AsciiHashes {
  /** Also the true hash of one string in 2^64, for which the caller's slower way gives the same. */
  static final long NOT_ASCII = 0;

  private static final int MAX_IN_PIECES = 128;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  /** The first 128 bytes of XXH3's default secret. */
  private static final long[] SECRET = {
    0xbe4ba423396cfeb8L, 0x1cad21f72c81017cL, 0xdb979083e96dd4deL, 0x1f67b3b7a4a44072L,
    0x78e5c0cc4ee679cbL, 0x2172ffcc7dd05a82L, 0x8e2443f7744608b8L, 0x4c263a81e69035e0L,
    0xcb00c391bb52283cL, 0xa32e531b8b65d088L, 0x4ef90da297486471L, 0xd8acdea946ef1938L,
    0x3f349ce33f76faa8L, 0x1d4f0bc7c7bbdcf9L, 0x3159b4cd4be0518aL, 0x647378d9c97e9fc8L,
  };

  private static final long SECRET_TO_3 = (SECRET[0] ^ (SECRET[0] >>> 32)) & 0xffffffffL;
  private static final long SECRET_TO_8 = SECRET[1] ^ SECRET[2];
  private static final long SECRET_FRONT_TO_16 = SECRET[3] ^ SECRET[4];
  private static final long SECRET_BACK_TO_16 = SECRET[5] ^ SECRET[6];

  private AsciiHashes() {}

  /** Hashes the chars from {@code start} to {@code end}, or returns {@link #NOT_ASCII}. */
  static long of(String text, int start, int end, boolean lowerCase) {
    int length = end - start;
    if (!isLatin1(text)) {
      return NOT_ASCII;
    } else if (length > 16) {
      return copied(text, start, end, lowerCase);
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

  private static int fourChars(String text, int at) {
    return text.charAt(at)
        | text.charAt(at + 1) << 8
        | text.charAt(at + 2) << 16
        | text.charAt(at + 3) << 24;
  }

  private static long copied(String text, int start, int end, boolean lowerCase) {
    try (Scratch scratch = Scratch.borrow()) {
      return end - start <= MAX_IN_PIECES
          ? upTo128(text, start, end, lowerCase, scratch.bytes)
          : anyLength(text, start, end, lowerCase, scratch);
    }
  }

  /** Each round takes 16 bytes of the front piece and 16 of the back, working inwards. */
  private static long upTo128(String text, int start, int end, boolean lowerCase, byte[] pieces) {
    int length = end - start;
    // The JIT makes a copy of constant size much cheaper, and likewise a round of constant number.
    if (length <= 32) {
      copyPieces(text, start, end, 16, pieces);
    } else if (length <= 64) {
      copyPieces(text, start, end, 32, pieces);
    } else if (length <= 96) {
      copyPieces(text, start, end, 48, pieces);
    } else {
      copyPieces(text, start, end, 64, pieces);
    }
    long sum = length * 0x9e3779b185ebca87L + round(pieces, 0, lowerCase);
    long bits = bitsOfRound(pieces, 0);
    if (length > 32) {
      sum += round(pieces, 1, lowerCase);
      bits |= bitsOfRound(pieces, 1);
      for (int round = 2; 32 * round < length; round++) {
        sum += round(pieces, round, lowerCase);
        bits |= bitsOfRound(pieces, round);
      }
    }
    return ifAscii(bits, avalanche(sum));
  }

  private static void copyPieces(String text, int start, int end, int size, byte[] pieces) {
    text.getBytes(start, start + size, pieces, 0);
    text.getBytes(end - size, end, pieces, MAX_IN_PIECES - size);
  }

  private static long round(byte[] pieces, int round, boolean lowerCase) {
    return mix16(pieces, 16 * round, 4 * round, lowerCase)
        + mix16(pieces, MAX_IN_PIECES - 16 - 16 * round, 4 * round + 2, lowerCase);
  }

  private static long mix16(byte[] pieces, int at, int secret, boolean lowerCase) {
    return foldedProduct(
        cased(word(pieces, at), lowerCase) ^ SECRET[secret],
        cased(word(pieces, at + 8), lowerCase) ^ SECRET[secret + 1]);
  }

  private static long bitsOfRound(byte[] pieces, int round) {
    int front = 16 * round;
    int back = MAX_IN_PIECES - 16 - front;
    return word(pieces, front)
        | word(pieces, front + 8)
        | word(pieces, back)
        | word(pieces, back + 8);
  }

  private static long anyLength(String text, int start, int end, boolean lowerCase, Scratch to) {
    byte[] bytes = to.bytes;
    to.reset();
    for (int at = start; ; at += Scratch.BYTES) {
      int count = Math.min(end - at, Scratch.BYTES);
      text.getBytes(at, at + count, bytes, 0);
      if (!isAscii(bytes, count)) {
        return NOT_ASCII;
      }
      for (int i = 0; lowerCase && i < count; i += Long.BYTES) {
        WORD.set(bytes, i, cased(word(bytes, i), true));
      }
      if (at + count == end) {
        return to.hash(count);
      }
      to.putBuffer(count);
    }
  }

  /** Overwrites up to 32 bytes after the count, so that it can read that many at a time. */
  private static boolean isAscii(byte[] bytes, int count) {
    for (int i = 0; i < 32; i += Long.BYTES) {
      WORD.set(bytes, count + i, 0L);
    }
    long bits = 0;
    for (int i = 0; i < count; i += 32) {
      bits |= word(bytes, i) | word(bytes, i + 8) | word(bytes, i + 16) | word(bytes, i + 24);
    }
    return (bits & HIGH_BITS) == 0;
  }

  private static long word(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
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
    return (chars & HIGH_BITS) == 0 ? hash : NOT_ASCII;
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
