package io.bloomkit.interop;

import static java.io.ObjectStreamConstants.STREAM_MAGIC;
import static java.nio.ByteOrder.BIG_ENDIAN;

import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.layout.Layout;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/*
 * Numbers are big-endian, and the 64-bit words follow the header.
 *
 *   Guava     strategy (1 byte: 0 or 1), probes (1, unsigned), words (4)
 *   Spark V1  1 (4 bytes), probes (4), words (4)
 *   Spark V2  2 (4 bytes), probes (4), seed (4), words (4)
 *
 * There is no magic number, but Guava never has 0 probes, so two bytes tell the libraries apart.
 */

/** The header of a Guava or Spark file. */
record ForeignHeader(Format format, int probes, int seed, int words) {
  /** The most that is read before a format is recognised. Every header is longer. */
  static final int LEAD_BYTES = Integer.BYTES;

  /** Returns null if the data starts as none of the formats does. */
  static @Nullable ForeignHeader read(FilterInput in) throws IOException {
    int lead = readInt(in);
    if ((short) (lead >>> 16) == STREAM_MAGIC) {
      throw in.error(
          "is a Java-serialized object, not a filter file."
              + " Deserialize it with the library that wrote it, and save it with writeTo.");
    }
    ForeignHeader header = lead >>> 16 == 0 ? readSpark(in, lead) : readGuava(in, lead);
    if (header != null) {
      header.check(in, "words", header.words, Layout.MAX_WORDS);
      // Spark's largest is for a single key: 0.69 a bit. This keeps a lookup's time in bounds.
      header.check(in, "probes", header.probes, Math.max(255, header.bits()));
    }
    return header;
  }

  private static @Nullable ForeignHeader readSpark(FilterInput in, int version) throws IOException {
    if (version == Format.SPARK_V1.code) {
      return new ForeignHeader(Format.SPARK_V1, readInt(in), 0, readInt(in));
    } else if (version == Format.SPARK_V2.code) {
      return new ForeignHeader(Format.SPARK_V2, readInt(in), readInt(in), readInt(in));
    }
    return null;
  }

  private static @Nullable ForeignHeader readGuava(FilterInput in, int lead) throws IOException {
    int strategy = lead >>> 24;
    if (strategy > Format.GUAVA_64.code) {
      return null;
    }
    Format format = strategy == Format.GUAVA_64.code ? Format.GUAVA_64 : Format.GUAVA_32;
    int words = (lead << 16) | in.readBytes(Character.BYTES).order(BIG_ENDIAN).getChar();
    return new ForeignHeader(format, (lead >>> 16) & 0xff, 0, words);
  }

  private static int readInt(FilterInput in) throws IOException {
    return in.readBytes(Integer.BYTES).order(BIG_ENDIAN).getInt();
  }

  private void check(FilterInput in, String field, int value, long max) throws IOException {
    if (value < 1 || value > max) {
      throw in.error(
          "is damaged or not a filter: it starts as a %s filter of %s %s, where 1 to %s can be."
              .formatted(format.title, value, field, max));
    }
  }

  byte[] toBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(format.headerBytes);
    if (format.isGuava()) {
      bytes.put((byte) format.code).put((byte) probes);
    } else {
      bytes.putInt(format.code).putInt(probes);
    }
    if (format == Format.SPARK_V2) {
      bytes.putInt(seed);
    }
    return bytes.putInt(words).array();
  }

  KeyScheme scheme() {
    return format.isGuava()
        ? new GuavaScheme(format.isNarrow())
        : new SparkScheme(format.isNarrow(), seed);
  }

  long bits() {
    return (long) words * Long.SIZE;
  }

  long reachableBits() {
    return format.isNarrow() ? Math.min(bits(), 1L << 31) : bits();
  }

  long bodyBytes() {
    return (long) words * Long.BYTES;
  }

  long fileBytes() {
    return format.headerBytes + bodyBytes();
  }

  ForeignFilterInfo info() {
    return new ForeignFilterInfo(format.title, probes, bits(), seed);
  }
}
