package io.bloomkit.scalable;

import io.bloomkit.internal.format.Growth;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.format.Header.Part;
import io.bloomkit.internal.format.Window;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Checks;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.Sizing;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sizes the stages. Stage i gets the rate p (1 - r) r^i, and these sum to less than p however many
 * there are (Almeida, Baquero, Preguiça and Hutchison, 2007).
 *
 * @param sliceStep 0 for a scalable filter. For a slice of an expiring filter, the least capacity
 *     of a later stage. A slice seldom grows, so its first stage gets most of the rate, and the
 *     others share the rest as above.
 */
record StagePlan(double fpp, Growth growth, long sliceStep) {
  private static final double FIRST_SHARE_IN_SLICE = 0.75;

  /** A slice grows by a sixth until it has this many stages, and then doubles. */
  private static final int SMALL_STEPS = 16;

  /**
   * By default, a scalable filter stays within this multiple of the textbook memory for its keys at
   * the first stage's rate. That is 48 bits a key for a filter at 1%.
   */
  private static final double MEMORY_BUDGET = 3.54;

  /** From here on memory matters more than a further stage, so the capacity at most doubles. */
  private static final long MANY_KEYS = 1 << 23;

  /** A stage cut below this share of the last one's capacity would only slow lookups. */
  private static final int SMALLEST_SHARE = 16;

  StagePlan(double fpp, Growth growth) {
    this(fpp, growth, 0);
  }

  boolean slice() {
    return sliceStep > 0;
  }

  Part first(long requestedCapacity) {
    long initialCapacity = Checks.zeroAsOne(requestedCapacity);
    Checks.keyCount("initialCapacity", initialCapacity);
    Checks.rate(fpp);
    Layout layout;
    try {
      layout = Sizing.paired(Cells.BITS, draws(initialCapacity, rate(0)), rate(0));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "initialCapacity %s at fpp %s is out of reach. For the first stage, %s"
              .formatted(initialCapacity, fpp, e.getMessage()),
          e);
    }
    if (layout.bytes() > growth.maxBytes()) {
      throw new IllegalArgumentException(
          "the memory ceiling is %s bytes, but the first stage needs %s"
              .formatted(growth.maxBytes(), layout.bytes()));
    }
    return new Part(layout, initialCapacity);
  }

  /** Returns the stage after these, cut to fit every limit, or null if none is worth adding. */
  @Nullable Part next(List<Part> stages) {
    if (stages.size() >= maxStages()) {
      return null;
    }
    long wanted = wantedAfter(stages);
    Part whole = fit(stages, wanted);
    if (whole != null) {
      return growth.factor() == Growth.BY_SIZE ? filledUp(whole, rate(stages.size())) : whole;
    }
    long least = Math.max(1, stages.get(stages.size() - 1).capacity() / SMALLEST_SHARE);
    long tooMany = Sizing.smallest(least, wanted, capacity -> fit(stages, capacity) == null);
    return tooMany == least ? null : fit(stages, tooMany - 1);
  }

  private int maxStages() {
    return slice() ? Header.MAX_PARTS / Window.LIVE_SLICES : Header.MAX_PARTS;
  }

  private long wantedAfter(List<Part> stages) {
    long keys = capacity(stages);
    if (growth.factor() != Growth.BY_SIZE) {
      return (long) Math.ceil((double) stages.get(stages.size() - 1).capacity() * growth.factor());
    } else if (slice()) {
      // Each stage tightens the rate, so near the hash's limit, small ones would end growth early.
      boolean farFromLimit = Sizing.lowestRate(keys) * 1024 < rate(stages.size());
      return Math.max(sliceStep, stages.size() < SMALL_STEPS && farFromLimit ? keys / 6 : keys);
    }
    double spareBits =
        MEMORY_BUDGET * Sizing.textbookSlots(keys, rate(0)) - 8.0 * (double) bytes(stages);
    long affordable = (long) (spareBits / (1.1 * Sizing.textbookSlots(1, rate(stages.size()))));
    return Math.max(keys / 2 + 1, keys < MANY_KEYS ? affordable : Math.min(affordable, keys));
  }

  /**
   * Tables come in whole cache lines, so a small one has room for more keys than were asked for.
   */
  private static Part filledUp(Part stage, double rate) {
    Layout layout = stage.layout();
    long tooMany =
        Sizing.smallest(
            stage.capacity() + 1,
            layout.slots() + stage.capacity() + 1,
            keys -> !Sizing.keepsRate(layout, draws(keys, rate), rate));
    return new Part(layout, tooMany - 1);
  }

  /** Says why {@link #next} gave null, and what to do. */
  String limit(List<Part> stages) {
    Growth unlimited = new Growth(growth.factor(), growth.tightening(), Long.MAX_VALUE);
    if (new StagePlan(fpp, unlimited, sliceStep).next(stages) != null) {
      return slice()
          ? "another stage would pass its memory ceiling. It takes new keys again as old ones expire"
          : "another stage would pass its memory ceiling of %s bytes. Rebuild it with a higher one"
              .formatted(growth.maxBytes());
    } else if (slice()) {
      return "a 64-bit hash cannot deliver its rate for more keys in a quarter of a window";
    } else if (stages.size() >= maxStages()) {
      return "it has the most stages possible. Rebuild it with a larger growth factor";
    }
    return "a 64-bit hash cannot deliver the next stage's rate. Rebuild it with a larger rate,"
        + " initial capacity or tightening ratio";
  }

  /** Returns these stages and all that can follow. */
  List<Part> all(List<Part> stages) {
    List<Part> all = new ArrayList<>(stages);
    for (Part next = next(all); next != null; next = next(all)) {
      all.add(next);
    }
    return all;
  }

  long bytesFor(long initialCapacity, long keys) {
    List<Part> stages = new ArrayList<>(List.of(first(initialCapacity)));
    while (capacity(stages) < keys) {
      Part next = next(stages);
      if (next == null) {
        throw new IllegalArgumentException(
            "keys is %s, but such a filter is full at %s: %s."
                .formatted(keys, capacity(stages), limit(stages)));
      }
      stages.add(next);
    }
    return bytes(stages);
  }

  static long capacity(List<Part> stages) {
    return stages.stream().mapToLong(Part::capacity).sum();
  }

  /** Returns a stage of this capacity after these, or null if it would pass a limit. */
  @Nullable Part fit(List<Part> stages, long capacity) {
    double rate = rate(stages.size());
    Layout layout = Sizing.pairedOrNull(Cells.BITS, draws(capacity, rate), rate);
    return layout == null || bytes(stages) + layout.bytes() > growth.maxBytes()
        ? null
        : new Part(layout, capacity);
  }

  private double rate(int stage) {
    if (slice()) {
      return stage == 0
          ? fpp * FIRST_SHARE_IN_SLICE
          : tightened(fpp * (1 - FIRST_SHARE_IN_SLICE), stage - 1);
    }
    return tightened(fpp, stage);
  }

  private double tightened(double total, int stage) {
    return total * (1 - growth.tightening()) * StrictMath.pow(growth.tightening(), stage);
  }

  /**
   * False positives are not counted as keys, so a full stage has seen {@code capacity / (1 - rate)}
   * keys. Size it for that many.
   */
  private static long draws(long capacity, double rate) {
    return (long) Math.ceil((double) capacity / (1 - rate));
  }

  private static long bytes(List<Part> stages) {
    return stages.stream().mapToLong(stage -> stage.layout().bytes()).sum();
  }
}
