package io.bloomkit.testing;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/** A reader that follows docs/format.md step by step and shares no code with the library. */
public final class FormatReader {
  private static final long G = 0x9e3779b97f4a7c15L;
  private static final long C = 0xf1357aea2e62a9c5L;

  private final ByteBuffer file;
  private final int kind;

  public FormatReader(byte[] bytes) {
    this.file = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    this.kind = file.get(6);
  }

  public boolean mightContain(long hash) {
    int tables = Byte.toUnsignedInt(file.get(7));
    int idLength = file.getInt(56);
    int descriptor = kind == 5 ? 40 : 24;
    int stage = 0;
    int body = 64 + (idLength + descriptor * tables + 4 + 63) / 64 * 64;
    for (int t = 0; t < tables; t++) {
      int at = 64 + idLength + descriptor * t;
      int weight = file.get(at + 1);
      int probes = file.getShort(at + 2);
      int segments = file.getInt(at + 4);
      long size = file.getLong(at + 8);
      long seed = file.getLong(8) + (kind == 5 ? mix(file.getLong(at + 24)) : 0);
      boolean newSlice = kind == 5 && t > 0 && file.getLong(at + 24) != file.getLong(at - 16);
      stage = t == 0 || newSlice ? 0 : stage + 1;
      long x = hash * (mix(seed + (stage + 1) * G) | 1);
      if (file.get(at) == 2) {
        return classic(body, x, probes, size);
      } else if (paired(body, x, weight, probes, segments, size)) {
        return true;
      }
      body += (int) (4L * probes * segments * size);
    }
    return false;
  }

  private boolean classic(int body, long x, int k, long m) {
    for (int i = 1; i <= k; i++) {
      if (!inUse(body, reduce(mix(x + i * G), m) / 64, reduce(mix(x + i * G), m) % 64)) {
        return false;
      }
    }
    return true;
  }

  private boolean paired(int body, long x, int weight, int probes, int segments, long size) {
    long a = x;
    for (int j = 0; 2 * j < probes; j++) {
      long b = a * C;
      boolean pair = 2 * j + 1 < probes;
      long width = pair ? size : size / 2;
      long first =
          j == 0
              ? reduce(x, segments * size)
              : j * size * segments + reduce(x, segments) * width + reduce(a, width);
      long second = first ^ (4 + (b >>> 40) % 4);
      if (!covers(body, first, weight, b >>> 53)
          || (pair && !covers(body, second, weight, (b >>> 42) % 2048))) {
        return false;
      }
      a = b * C;
    }
    return true;
  }

  private boolean covers(int body, long word, int weight, long mask) {
    int slots = kind == 2 || kind == 4 ? 16 : 64;
    long q = mask / slots;
    long gap = q < 16 ? q + 1 : q;
    long[][] offsets = {{0}, {0, 1 + q % (slots - 1)}, {0, gap, gap + q + 1}};
    for (long offset : offsets[weight - 1]) {
      if (!inUse(body, word, (mask + offset) % slots)) {
        return false;
      }
    }
    return true;
  }

  private boolean inUse(int body, long word, long slot) {
    return switch (kind) {
      case 2 -> ((file.getLong(body + (int) word * 8) >>> (4 * slot)) & 15) != 0;
      case 4 -> ((file.getLong(body + (int) word / 4 * 8) >>> (4 * slot + word % 4)) & 1) != 0;
      default -> ((file.getLong(body + (int) word * 8) >>> slot) & 1) != 0;
    };
  }

  private static long reduce(long value, long range) {
    return BigInteger.valueOf(value >>> 1)
        .multiply(BigInteger.valueOf(range))
        .shiftRight(63)
        .longValue();
  }

  private static long mix(long z) {
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }
}
