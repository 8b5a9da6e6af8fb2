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
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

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

  private static final int PAIRED = 1;
  private static final int CLASSIC = 2;

  private HeaderCodec() {}

  /** Returns the two sections, without their checksums. */
  static List<ByteBuffer> encode(Header header) {
    byte[] id = header.funnelField();
    Growth growth = header.growth();
    ByteBuffer fixed = section(FIXED_BYTES);
    fixed.putInt(MAGIC).putShort((short) VERSION);
    fixed.put((byte) (VARIANTS.indexOf(header.variant()) + 1)).put((byte) header.parts().size());
    fixed.putLong(header.seed()).putLong(header.expectedKeys()).putDouble(header.fpp());
    Window window = header.window();
    if (window != null) {
      fixed.putLong(window.millis()).putLong(window.ownClock() ? 1 : 0);
    } else {
      fixed.putDouble(growth == null ? 0 : growth.factor());
      fixed.putDouble(growth == null ? 0 : growth.tightening());
    }
    fixed.putLong(growth == null ? 0 : growth.maxBytes()).putInt(id.length);

    ByteBuffer variable =
        section(Header.variableBytes(header.variant(), id.length, header.parts().size())).put(id);
    for (Header.Part part : header.parts()) {
      if (part.layout() instanceof PairedLayout paired) {
        variable.put((byte) PAIRED).put((byte) paired.weight()).putShort((short) paired.probes());
        variable.putInt(paired.segments()).putLong(paired.segmentWords(0));
      } else {
        variable.put((byte) CLASSIC).put((byte) 1).putShort((short) part.layout().probes());
        variable.putInt(1).putLong(part.layout().slots());
      }
      variable.putLong(part.capacity());
      if (window != null) {
        variable.putLong(part.slice()).putLong(part.sliceKeys());
      }
    }
    return List.of(fixed, variable);
  }

  private static ByteBuffer section(int bytes) {
    return ByteBuffer.allocate(bytes - CHECKSUM_BYTES).order(LITTLE_ENDIAN);
  }

  /** Reads a section of the given length, checksum included, and checks it. */
  interface SectionReader {
    ByteBuffer read(int bytes) throws IOException;
  }

  /**
   * Parses the first section from just after the version, and then the second.
   *
   * @throws IllegalArgumentException if a field is invalid
   */
  static Header decode(ByteBuffer fixed, SectionReader rest) throws IOException {
    int code = fixed.get();
    if (code < 1 || code > VARIANTS.size()) {
      throw new IllegalArgumentException("kind " + code + " is unknown to this bloomkit");
    }
    Variant variant = VARIANTS.get(code - 1);
    int partCount = Byte.toUnsignedInt(fixed.get());
    long seed = fixed.getLong();
    long expectedKeys = fixed.getLong();
    double fpp = fixed.getDouble();
    Growth growth = null;
    Window window = null;
    switch (variant) {
      case SCALABLE -> growth = new Growth(fixed.getDouble(), fixed.getDouble(), fixed.getLong());
      case EXPIRING -> {
        window = new Window(fixed.getLong(), fixed.getLong() != 0);
        growth = Growth.bySize(fixed.getLong());
      }
      default -> fixed.position(fixed.position() + 3 * Long.BYTES);
    }
    int idBytes = fixed.getInt();
    Checks.inRange("the funnel id's length", idBytes, 1, 2 * Header.MAX_FUNNEL_ID_BYTES + 1);

    ByteBuffer variable = rest.read(Header.variableBytes(variant, idBytes, partCount));
    byte[] id = new byte[idBytes];
    variable.get(id);
    List<Header.Part> parts = new ArrayList<>();
    for (int i = 0; i < partCount; i++) {
      Layout layout = layout(variable, variant);
      long capacity = variable.getLong();
      parts.add(
          window == null
              ? new Header.Part(layout, capacity)
              : new Header.Part(layout, capacity, variable.getLong(), variable.getLong()));
    }
    String[] funnel = new String(id, UTF_8).split(String.valueOf(Header.HASHING_SEPARATOR), 2);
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
