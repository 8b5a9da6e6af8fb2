package io.bloomkit.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.internal.hash.FunnelIds;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Checks;
import io.bloomkit.internal.layout.Layout;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** All that describes a filter apart from its contents. Only a scalable filter has a growth. */
public record Header(
    Variant variant,
    String funnelId,
    long seed,
    long expectedKeys,
    double fpp,
    @Nullable Growth growth,
    List<Part> parts) {

  public static final long DEFAULT_SEED = 0;
  public static final int MAX_PARTS = 255;
  public static final int MAX_FUNNEL_ID_BYTES = 1024;

  static final int FIXED_BYTES = 64;
  static final int CHECKSUM_BYTES = 4;
  private static final int PART_BYTES = 24;

  /** One table: the whole filter, or one stage of a scalable one. */
  public record Part(Layout layout, long capacity) {
    public Part {
      Checks.keyCount("a table's capacity", capacity);
    }
  }

  public Header {
    Checks.inRange(
        "the funnel id's length", funnelId.getBytes(UTF_8).length, 1, MAX_FUNNEL_ID_BYTES);
    Checks.keyCount("expectedKeys", expectedKeys);
    Checks.rate(fpp);
    Checks.inRange("the number of tables", parts.size(), 1, growth == null ? 1 : MAX_PARTS);
    parts = List.copyOf(parts);
    if (growth != null) {
      // Keeps the sum of the capacities from overflowing.
      parts.forEach(p -> Checks.inRange("a stage's capacity", p.capacity, 1, 1L << 48));
    }
  }

  /** Describes a filter of one table. */
  public Header(
      Variant variant, String funnelId, long seed, long expectedKeys, double fpp, Layout layout) {
    this(variant, funnelId, seed, expectedKeys, fpp, null, List.of(new Part(layout, expectedKeys)));
  }

  public Header with(Variant variant, List<Part> parts) {
    return new Header(variant, funnelId, seed, expectedKeys, fpp, growth, parts);
  }

  /** The layout of the first table. */
  public Layout layout() {
    return parts.get(0).layout();
  }

  public long multiplier(int part) {
    return Hashes.multiplier(seed, part);
  }

  public Cells cells() {
    return cells(variant);
  }

  public static Cells cells(Variant variant) {
    return switch (variant) {
      case COUNTING -> Cells.COUNTERS;
      case SNAPSHOT -> Cells.FLAGS;
      default -> Cells.BITS;
    };
  }

  /** Names a variant in a message. */
  public static String describe(Variant variant) {
    return variant == Variant.SNAPSHOT
        ? "snapshot of a counting filter"
        : variant.name().toLowerCase(Locale.ROOT) + " filter";
  }

  public int storedWords(int part) {
    return cells().storedWords(parts.get(part).layout());
  }

  /** The keys in a scalable filter, whose stages before the last are all full. */
  public long keysInAllStages(long keysInLastStage) {
    long keys = keysInLastStage;
    for (Part part : parts.subList(0, parts.size() - 1)) {
      keys += part.capacity();
    }
    return keys;
  }

  /** The size of all tables. */
  public long bodyBytes() {
    long words = 0;
    for (int part = 0; part < parts.size(); part++) {
      words += storedWords(part);
    }
    return words * Long.BYTES;
  }

  /** The size of the whole stored filter. */
  public long fileBytes() {
    int headerBytes = FIXED_BYTES + variableBytes(funnelId.getBytes(UTF_8).length, parts.size());
    return headerBytes + bodyBytes() + (growth == null ? 0 : Long.BYTES) + CHECKSUM_BYTES;
  }

  /** The size of the header's second section. It is padded so that mapped lines are cache lines. */
  static int variableBytes(int idBytes, int parts) {
    return (idBytes + parts * PART_BYTES + CHECKSUM_BYTES + 63) & -64;
  }

  public String summary() {
    return "%s of %s keys: %s at %s, %s bytes"
        .formatted(describe(variant), funnelId, expectedKeys, fpp, bodyBytes());
  }

  /** Names the first field in which two one-table filters differ, or gives null. */
  public @Nullable String difference(Header other) {
    if (variant != other.variant) {
      return differs("kind", describe(variant), describe(other.variant));
    } else if (!funnelId.equals(other.funnelId)) {
      return differs("funnel", FunnelIds.source(funnelId), FunnelIds.source(other.funnelId));
    } else if (seed != other.seed) {
      return differs("seed", seed, other.seed);
    } else if (expectedKeys != other.expectedKeys) {
      return differs("expectedKeys", expectedKeys, other.expectedKeys);
    } else if (fpp != other.fpp) {
      return differs("fpp", fpp, other.fpp);
    } else if (!layout().equals(other.layout())) {
      return differs("layout", layout(), other.layout());
    }
    return null;
  }

  private static String differs(String field, Object ours, Object theirs) {
    return field + " differs: " + ours + " and " + theirs;
  }
}
