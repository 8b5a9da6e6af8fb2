package io.bloomkit.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.internal.hash.FunnelIds;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.hash.OldKeys;
import io.bloomkit.internal.hash.WrappingFunnel;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Checks;
import io.bloomkit.internal.layout.Layout;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * All that describes a filter apart from its contents. Scalable and expiring filters have a growth,
 * and only the latter a window.
 *
 * @param hashing the funnel's id without names, which vouches that all keys were hashed as that
 *     funnel hashes them now. It is empty if the id says as much, and if any keys are from release
 *     1.0.0: see {@link #holdsOldKeys}.
 */
public record Header(
    Variant variant,
    String funnelId,
    String hashing,
    long seed,
    long expectedKeys,
    double fpp,
    @Nullable Growth growth,
    @Nullable Window window,
    List<Part> parts) {

  public static final long DEFAULT_SEED = 0;
  public static final int MAX_PARTS = 255;
  public static final int MAX_FUNNEL_ID_BYTES = 1024;

  /** No name has this character. */
  static final char HASHING_SEPARATOR = '\0';

  /** The hashing after an intersection with old keys. */
  private static final String UNKNOWN_HASHING = "?";

  static final int FIXED_BYTES = 64;
  static final int CHECKSUM_BYTES = 4;

  /**
   * One table: the whole filter, or one stage of a chain.
   *
   * @param slice in an expiring filter, the number of the slice that the stage belongs to
   * @param sliceKeys in the last stage of a past slice, the keys whose latest put was in that slice
   */
  public record Part(Layout layout, long capacity, long slice, long sliceKeys) {
    public Part {
      Checks.keyCount("a table's capacity", capacity);
      Checks.inRange("a slice's keys", sliceKeys, 0, 1L << 54);
    }

    public Part(Layout layout, long capacity) {
      this(layout, capacity, 0, 0);
    }
  }

  public Header {
    Checks.inRange(
        "the funnel id's length", funnelId.getBytes(UTF_8).length, 1, MAX_FUNNEL_ID_BYTES);
    Checks.inRange("the hashing's length", hashing.getBytes(UTF_8).length, 0, MAX_FUNNEL_ID_BYTES);
    Checks.keyCount("expectedKeys", expectedKeys);
    Checks.rate(fpp);
    Checks.inRange("the number of tables", parts.size(), 1, growth == null ? 1 : MAX_PARTS);
    parts = List.copyOf(parts);
    if (growth != null) {
      // Keeps the sum of the capacities from overflowing.
      parts.forEach(p -> Checks.inRange("a stage's capacity", p.capacity, 1, 1L << 48));
    }
    if (window != null) {
      long newest = parts.get(parts.size() - 1).slice;
      long least = newest - (Window.LIVE_SLICES - 1);
      window.checkSlice(newest);
      for (Part part : parts) {
        Checks.inRange("a slice's number", part.slice, least, newest);
        least = part.slice;
      }
    }
  }

  /** Has no hashing yet: see {@link #madeWith}. */
  public Header(
      Variant variant,
      String funnelId,
      long seed,
      long expectedKeys,
      double fpp,
      @Nullable Growth growth,
      @Nullable Window window,
      List<Part> parts) {
    this(variant, funnelId, "", seed, expectedKeys, fpp, growth, window, parts);
  }

  /** Describes a filter of one table. */
  public Header(
      Variant variant, String funnelId, long seed, long expectedKeys, double fpp, Layout layout) {
    this(
        variant,
        funnelId,
        seed,
        expectedKeys,
        fpp,
        null,
        null,
        List.of(new Part(layout, expectedKeys)));
  }

  public Header with(Variant variant, List<Part> parts) {
    return new Header(variant, funnelId, hashing, seed, expectedKeys, fpp, growth, window, parts);
  }

  /** Completes the header of a new, empty filter. */
  public Header madeWith(Funnel<?> funnel) {
    String bareId = FunnelIds.withoutNames(funnel);
    boolean idSaysAll = bareId.equals(funnelId) && OldKeys.of(funnel) == OldKeys.NONE;
    return withHashing(idSaysAll ? "" : bareId);
  }

  private Header withHashing(String hashing) {
    Header header =
        new Header(variant, funnelId, hashing, seed, expectedKeys, fpp, growth, window, parts);
    return growth == null ? SharedHeaders.decode(HeaderCodec.encode(header)) : header;
  }

  /** Whether the filter may hold keys that release 1.0.0 put: see {@link OldKeys}. */
  public boolean holdsOldKeys() {
    return hashing.isEmpty() || hashing.equals(UNKNOWN_HASHING);
  }

  public Header afterMergeWith(Header other) {
    boolean unchanged =
        !other.holdsOldKeys() || hashing.equals(UNKNOWN_HASHING) || hashing.equals(other.hashing);
    return unchanged ? this : withHashing(other.hashing);
  }

  public Header afterIntersectionWithOldKeys() {
    return withHashing(UNKNOWN_HASHING);
  }

  public Header afterClear(Funnel<?> funnel) {
    return holdsOldKeys() ? madeWith(funnel) : this;
  }

  /**
   * Says why the funnel cannot find this filter's keys, as a sentence's predicate, or gives null.
   */
  public @Nullable String objectionTo(Funnel<?> funnel) {
    if (!funnelId.equals(funnel.id())) {
      return "holds %s keys, but was opened with %s. Open it with %s."
          .formatted(funnelId, FunnelIds.source(funnel.id()), FunnelIds.source(funnelId));
    } else if (!holdsOldKeys()
        && funnel instanceof WrappingFunnel<?> wrapping
        && !hashing.equals(wrapping.idWithoutNames())) {
      return ("was written with %s around %s, but opened with that name around %s, which hashes"
              + " differently. Open it as it was written.")
          .formatted(
              FunnelIds.source(funnelId),
              FunnelIds.source(hashing),
              FunnelIds.source(wrapping.idWithoutNames()));
    }
    return null;
  }

  /** The id and the hashing, as a file has them. */
  byte[] funnelField() {
    return (hashing.isEmpty() ? funnelId : funnelId + HASHING_SEPARATOR + hashing).getBytes(UTF_8);
  }

  /** The layout of the first table. */
  public Layout layout() {
    return parts.get(0).layout();
  }

  public long multiplier(int part) {
    return window == null
        ? Hashes.multiplier(seed, part)
        : Hashes.multiplier(Window.seedOf(seed, parts.get(part).slice), part - sliceStart(part));
  }

  /** The index of the first table in the same slice as this one. */
  public int sliceStart(int part) {
    int start = part;
    while (start > 0 && parts.get(start - 1).slice == parts.get(part).slice) {
      start--;
    }
    return start;
  }

  /**
   * The index of the first table that has not expired by the system's clock. If the filter has a
   * clock of its own, nobody here knows the time, and it is safe to keep all keys.
   */
  public int firstLivePart() {
    int part = 0;
    if (window != null && !window.ownClock()) {
      long now = System.currentTimeMillis();
      while (part < parts.size() && window.expiryOf(parts.get(part).slice) <= now) {
        part++;
      }
    }
    return part;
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

  /** Names a variant in a message, with its article. */
  public static String describe(Variant variant) {
    return variant == Variant.SNAPSHOT
        ? "a snapshot of a counting filter"
        : (variant == Variant.EXPIRING ? "an " : "a ")
            + variant.name().toLowerCase(Locale.ROOT)
            + " filter";
  }

  public int storedWords(int part) {
    return cells().storedWords(parts.get(part).layout());
  }

  /**
   * The keys in a chain's tables from index {@code from} on. A scalable filter is like one slice:
   * all its stages but the last are full.
   */
  public long keysFrom(int from, long keysInLastStage) {
    int last = parts.size() - 1;
    long keys = from <= last ? keysInLastStage : 0;
    for (Part part : parts.subList(Math.min(from, last), last)) {
      keys += part.slice == parts.get(last).slice ? part.capacity : part.sliceKeys;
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
    int headerBytes = FIXED_BYTES + variableBytes(variant, funnelField().length, parts.size());
    return headerBytes + bodyBytes() + (growth == null ? 0 : Long.BYTES) + CHECKSUM_BYTES;
  }

  /** The size of the header's second section. It is padded so that mapped lines are cache lines. */
  static int variableBytes(Variant variant, int idBytes, int parts) {
    int partBytes = variant == Variant.EXPIRING ? 40 : 24;
    return (idBytes + parts * partBytes + CHECKSUM_BYTES + 63) & -64;
  }

  public String summary() {
    return "%s of %s keys: %s at %s, %s bytes"
        .formatted(
            describe(variant).replaceFirst("an? ", ""), funnelId, expectedKeys, fpp, bodyBytes());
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
