package io.bloomkit.internal.format;

import static io.bloomkit.internal.format.Header.CHECKSUM_BYTES;
import static io.bloomkit.internal.format.Header.FIXED_BYTES;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.internal.layout.Checks;
import io.bloomkit.internal.layout.ClassicLayout;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.PairedLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The bytes of a header, as docs/format.md gives them. There are two sections, each followed by a
 * checksum, so that the length of the second is checked before it is trusted.
 */
final class HeaderCodec {
  static final int VERSION = 1;

  /** The bytes 89 'B' 'K' 'F'. */
  static final int MAGIC = 0x464b4289;

  /** In the order of their codes, which start at 1. */
  private static final List<Variant> VARIANTS =
      List.of(
          Variant.STANDARD, Variant.COUNTING, Variant.SCALABLE, Variant.SNAPSHOT, Variant.EXPIRING);

  private static final int KIND_AT = 6;
  private static final int ID_LENGTH_AT = 56;

  private static final int PAIRED = 1;
  private static final int CLASSIC = 2;

  private HeaderCodec() {}

  static byte[] encode(Header header) {
    byte[] id = header.funnelField();
    Growth growth = header.growth();
    int length =
        FIXED_BYTES + Header.variableBytes(header.variant(), id.length, header.parts().size());
    ByteBuffer bytes = ByteBuffer.allocate(length).order(LITTLE_ENDIAN);
    bytes.putInt(MAGIC).putShort((short) VERSION);
    bytes.put((byte) (VARIANTS.indexOf(header.variant()) + 1)).put((byte) header.parts().size());
    bytes.putLong(header.seed()).putLong(header.expectedKeys()).putDouble(header.fpp());
    Window window = header.window();
    if (window != null) {
      bytes.putLong(window.millis()).putLong(window.ownClock() ? 1 : 0);
    } else {
      bytes.putDouble(growth == null ? 0 : growth.factor());
      bytes.putDouble(growth == null ? 0 : growth.tightening());
    }
    bytes.putLong(growth == null ? 0 : growth.maxBytes()).putInt(id.length);

    CRC32C checksum = new CRC32C();
    checksum.update(bytes.array(), 0, FIXED_BYTES - CHECKSUM_BYTES);
    bytes.putInt((int) checksum.getValue()).put(id);
    for (Header.Part part : header.parts()) {
      if (part.layout() instanceof PairedLayout paired) {
        bytes.put((byte) PAIRED).put((byte) paired.weight()).putShort((short) paired.probes());
        bytes.putInt(paired.segments()).putLong(paired.segmentWords(0));
      } else {
        bytes.put((byte) CLASSIC).put((byte) 1).putShort((short) part.layout().probes());
        bytes.putInt(1).putLong(part.layout().slots());
      }
      bytes.putLong(part.capacity());
      if (window != null) {
        bytes.putLong(part.slice()).putLong(part.sliceKeys());
      }
    }
    checksum.update(bytes.array(), FIXED_BYTES, length - FIXED_BYTES - CHECKSUM_BYTES);
    return bytes.putInt(length - CHECKSUM_BYTES, (int) checksum.getValue()).array();
  }

  /**
   * Returns the length of the whole header that starts with this first section.
   *
   * @throws IllegalArgumentException if a field is invalid
   */
  static int length(byte[] start) {
    int idBytes = ByteBuffer.wrap(start).order(LITTLE_ENDIAN).getInt(ID_LENGTH_AT);
    Checks.inRange("the funnel id's length", idBytes, 1, 2 * Header.MAX_FUNNEL_ID_BYTES + 1);
    int parts = Byte.toUnsignedInt(start[KIND_AT + 1]);
    return FIXED_BYTES + Header.variableBytes(variant(start[KIND_AT]), idBytes, parts);
  }

  private static Variant variant(int code) {
    if (code < 1 || code > VARIANTS.size()) {
      throw new IllegalArgumentException("kind " + code + " is unknown to this bloomkit");
    }
    return VARIANTS.get(code - 1);
  }

  /**
   * Parses a header whose length and checksums are right.
   *
   * @throws IllegalArgumentException if a field is invalid
   */
  static Header decode(byte[] encoded) {
    ByteBuffer bytes = ByteBuffer.wrap(encoded).order(LITTLE_ENDIAN).position(KIND_AT);
    Variant variant = variant(bytes.get());
    int partCount = Byte.toUnsignedInt(bytes.get());
    long seed = bytes.getLong();
    long expectedKeys = bytes.getLong();
    double fpp = bytes.getDouble();
    Growth growth = null;
    Window window = null;
    switch (variant) {
      case SCALABLE -> growth = new Growth(bytes.getDouble(), bytes.getDouble(), bytes.getLong());
      case EXPIRING -> {
        window = new Window(bytes.getLong(), bytes.getLong() != 0);
        growth = Growth.bySize(bytes.getLong());
      }
      default -> bytes.position(bytes.position() + 3 * Long.BYTES);
    }
    int idBytes = bytes.getInt();
    bytes.position(FIXED_BYTES + idBytes);
    List<Header.Part> parts = new ArrayList<>();
    for (int i = 0; i < partCount; i++) {
      Layout layout = layout(bytes, variant);
      long capacity = bytes.getLong();
      parts.add(
          window == null
              ? new Header.Part(layout, capacity)
              : new Header.Part(layout, capacity, bytes.getLong(), bytes.getLong()));
    }
    String[] funnel =
        new String(encoded, FIXED_BYTES, idBytes, UTF_8)
            .split(String.valueOf(Header.HASHING_SEPARATOR), 2);
    String hashing = funnel.length == 1 ? "" : funnel[1];
    Header header =
        new Header(variant, funnel[0], hashing, seed, expectedKeys, fpp, growth, window, parts);
    if (header.funnelField().length != idBytes) {
      throw new IllegalArgumentException("the funnel id is not UTF-8");
    }
    return header;
  }

  private static Layout layout(ByteBuffer bytes, Variant variant) {
    int type = bytes.get();
    int weight = bytes.get();
    int probes = bytes.getShort();
    int segments = bytes.getInt();
    long size = bytes.getLong();
    if (type == PAIRED) {
      return new PairedLayout(Header.cells(variant).slotsPerWord(), weight, probes, segments, size);
    } else if (type == CLASSIC && variant == Variant.STANDARD) {
      return new ClassicLayout(size, probes);
    }
    throw new IllegalArgumentException(Header.describe(variant) + " has no layout " + type);
  }
}
