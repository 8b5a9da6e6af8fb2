package io.bloomkit.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The bytes of a header, as docs/format.md gives them. The fixed part has a checksum of its own, so
 * that no length is trusted before it is checked.
 */
final class HeaderCodec {
  static final int VERSION = 1;

  /** The bytes 89 'B' 'K' 'F'. */
  private static final int MAGIC = 0x464b4289;

  private static final int FIXED_BYTES = 64;
  private static final int CHECKSUM_BYTES = 4;
  private static final int PART_BYTES = 24;
  private static final int PAIRED = 1;
  private static final int CLASSIC = 2;

  private HeaderCodec() {}

  static int length(Header header) {
    return FIXED_BYTES
        + variableBytes(header.funnelId().getBytes(UTF_8).length, header.parts().size());
  }

  /** Padded, so that the lines of a mapped file are cache lines. */
  private static int variableBytes(int idBytes, int parts) {
    return (idBytes + parts * PART_BYTES + CHECKSUM_BYTES + 63) & -64;
  }

  static void write(Header header, FilterOutput out) throws IOException {
    byte[] id = header.funnelId().getBytes(UTF_8);
    Growth growth = header.growth();
    ByteBuffer fixed = section(FIXED_BYTES);
    fixed.putInt(MAGIC).putShort((short) VERSION);
    fixed.put((byte) header.kind().code).put((byte) header.parts().size());
    fixed.putLong(header.seed()).putLong(header.expectedKeys()).putDouble(header.fpp());
    fixed.putDouble(growth == null ? 0 : growth.factor());
    fixed.putDouble(growth == null ? 0 : growth.tightening());
    fixed.putLong(growth == null ? 0 : growth.maxBytes()).putInt(id.length);
    out.writeBytes(fixed);
    out.writeChecksum();

    ByteBuffer variable = section(variableBytes(id.length, header.parts().size())).put(id);
    for (Header.Part part : header.parts()) {
      if (part.layout() instanceof PairedLayout paired) {
        variable.put((byte) PAIRED).put((byte) paired.weight()).putShort((short) paired.probes());
        variable.putInt(paired.segments()).putLong(paired.segmentWords(0));
      } else {
        variable.put((byte) CLASSIC).put((byte) 1).putShort((short) part.layout().probes());
        variable.putInt(1).putLong(part.layout().slots());
      }
      variable.putLong(part.capacity());
    }
    out.writeBytes(variable);
    out.writeChecksum();
  }

  private static ByteBuffer section(int bytes) {
    return ByteBuffer.allocate(bytes - CHECKSUM_BYTES).order(LITTLE_ENDIAN);
  }

  static Header read(FilterInput in) throws IOException {
    if (in.readBytes(Integer.BYTES).getInt() != MAGIC) {
      throw in.error(
          "is not a bloomkit filter, or its first bytes are damaged."
              + " Files of Guava and Spark open with ForeignFilters in bloom-interop.");
    }
    int version = Short.toUnsignedInt(in.readBytes(Short.BYTES).getShort());
    if (version != VERSION) {
      throw in.error(
          "has format version " + version + ": it is damaged, or needs a newer bloomkit.");
    }
    ByteBuffer fixed = in.readBytes(FIXED_BYTES - CHECKSUM_BYTES - Integer.BYTES - Short.BYTES);
    in.verifyChecksum("header");
    try {
      return parse(fixed, in);
    } catch (IllegalArgumentException e) {
      throw in.error("has an invalid header: " + e.getMessage());
    }
  }

  private static Header parse(ByteBuffer fixed, FilterInput in) throws IOException {
    Kind kind = kind(fixed.get());
    int partCount = Byte.toUnsignedInt(fixed.get());
    long seed = fixed.getLong();
    long expectedKeys = fixed.getLong();
    double fpp = fixed.getDouble();
    double factor = fixed.getDouble();
    double tightening = fixed.getDouble();
    long maxBytes = fixed.getLong();
    int idBytes = fixed.getInt();
    Checks.inRange("the funnel id's length", idBytes, 1, Header.MAX_FUNNEL_ID_BYTES);

    ByteBuffer variable = in.readBytes(variableBytes(idBytes, partCount) - CHECKSUM_BYTES);
    in.verifyChecksum("header");
    byte[] id = new byte[idBytes];
    variable.get(id);
    List<Header.Part> parts = new ArrayList<>();
    for (int i = 0; i < partCount; i++) {
      parts.add(new Header.Part(layout(variable, kind), variable.getLong()));
    }
    Growth growth = kind == Kind.SCALABLE ? new Growth(factor, tightening, maxBytes) : null;
    Header header = new Header(kind, new String(id, UTF_8), seed, expectedKeys, fpp, growth, parts);
    if (header.funnelId().getBytes(UTF_8).length != idBytes) {
      throw new IllegalArgumentException("the funnel id is not UTF-8");
    }
    return header;
  }

  private static Kind kind(int code) {
    for (Kind kind : Kind.values()) {
      if (kind.code == code) {
        return kind;
      }
    }
    throw new IllegalArgumentException("kind " + code + " is unknown to this bloomkit");
  }

  private static Layout layout(ByteBuffer bytes, Kind kind) {
    int type = bytes.get();
    int weight = bytes.get();
    int probes = bytes.getShort();
    int segments = bytes.getInt();
    long size = bytes.getLong();
    if (type == PAIRED) {
      return new PairedLayout(kind.cells().slotsPerWord(), weight, probes, segments, size);
    } else if (type == CLASSIC && kind == Kind.STANDARD) {
      return new ClassicLayout(size, probes);
    }
    throw new IllegalArgumentException("a " + kind.description + " has no layout " + type);
  }
}
