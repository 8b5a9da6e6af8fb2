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
 * @param slice whether the chain is one slice of an expiring filter. A slice grows only in a burst,
 *     so its first stage gets most of the rate, and the others share the rest as above.
 */
record StagePlan(double fpp, Growth growth, boolean slice) {
  private static final double FIRST_SHARE_IN_SLICE = 0.75;

  /** By default, stages grow eightfold up to this size, and then twofold. */
  private static final long SMALL_STAGE_BYTES = 128 << 10;

  /** A stage cut below this share of the last one's capacity would only slow lookups. */
  private static final int SMALLEST_SHARE = 16;

  StagePlan(double fpp, Growth growth) {
    this(fpp, growth, false);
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
    Part newest = stages.get(stages.size() - 1);
    long last = newest.capacity();
    long wanted = (long) Math.ceil((double) last * factorAfter(newest));
    Part whole = fit(stages, wanted);
    if (whole != null) {
      return whole;
    }
    long least = Math.max(1, last / SMALLEST_SHARE);
    long tooMany = Sizing.smallest(least, wanted, capacity -> fit(stages, capacity) == null);
    return tooMany == least ? null : fit(stages, tooMany - 1);
  }

  private int maxStages() {
    return slice ? Header.MAX_PARTS / Window.LIVE_SLICES : Header.MAX_PARTS;
  }

  private double factorAfter(Part stage) {
    if (growth.factor() != Growth.BY_SIZE) {
      return growth.factor();
    }
    return stage.layout().bytes() < SMALL_STAGE_BYTES ? 8 : 2;
  }

  /** Says why {@link #next} gave null, and what to do. */
  String limit(List<Part> stages) {
    Growth unlimited = new Growth(growth.factor(), growth.tightening(), Long.MAX_VALUE);
    if (new StagePlan(fpp, unlimited, slice).next(stages) != null) {
      return slice
          ? "another stage would pass its memory ceiling. It takes new keys again as old ones expire"
          : "another stage would pass its memory ceiling of %s bytes. Rebuild it with a higher one"
              .formatted(growth.maxBytes());
    } else if (slice) {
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

  private @Nullable Part fit(List<Part> stages, long capacity) {
    double rate = rate(stages.size());
    Layout layout = Sizing.pairedOrNull(Cells.BITS, draws(capacity, rate), rate);
    return layout == null || bytes(stages) + layout.bytes() > growth.maxBytes()
        ? null
        : new Part(layout, capacity);
  }

  private double rate(int stage) {
    if (slice) {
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
