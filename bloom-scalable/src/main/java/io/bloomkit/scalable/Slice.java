package io.bloomkit.scalable;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.internal.format.Growth;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.format.Header.Part;
import io.bloomkit.internal.format.Window;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.layout.Checks;
import io.bloomkit.internal.table.BitTable;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/**
 * The keys that an expiring filter was given in one quarter of its window. A slice grows as a
 * scalable filter does, and keeps a fifth of the filter's rate, since five are live at a time.
 */
final class Slice {
  final long number;
  final long endMillis;
  final long expiryMillis;
  final StageChain chain;

  /** The keys here that have been put again in a later slice, and are counted there. */
  final LongAdder renewed = new LongAdder();

  private Slice(Window window, long number, StageChain chain) {
    this.number = number;
    this.endMillis = window.startOf(number + 1);
    this.expiryMillis = window.expiryOf(number);
    this.chain = chain;
  }

  /** Sizes the stage that every slice starts with. */
  static Part firstStage(long keysPerWindow, double fpp) {
    Checks.keyCount("expectedKeysPerWindow", Checks.zeroAsOne(keysPerWindow));
    Checks.rate(fpp);
    // Keys that arrive at random vary by the root of their number, which should not add a stage.
    double mean = (double) keysPerWindow / 4;
    long capacity = (long) Math.ceil(mean + 3 * Math.sqrt(mean));
    try {
      return new StagePlan(fpp / Window.LIVE_SLICES, Growth.bySize(Long.MAX_VALUE), true)
          .first(capacity);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s keys a window at fpp %s are out of reach. For each quarter of the window, %s"
              .formatted(keysPerWindow, fpp, e.getMessage()),
          e);
    }
  }

  /**
   * Makes the slice that follows {@code earlier}. It may grow into the memory that they leave under
   * the ceiling, less the first stages of the slices that will start before it expires.
   *
   * @param filter describes the whole filter
   */
  static Slice of(
      Header filter,
      List<Slice> earlier,
      long number,
      List<Part> parts,
      BitTable[] tables,
      long keysInLast) {
    long maxBytes = Objects.requireNonNull(filter.growth()).maxBytes();
    maxBytes -= (Window.LIVE_SLICES - 1 - earlier.size()) * parts.get(0).layout().bytes();
    for (Slice slice : earlier) {
      maxBytes -= slice.chain.stages().header.bodyBytes();
    }
    StagePlan plan =
        new StagePlan(
            filter.fpp() / Window.LIVE_SLICES, Growth.bySize(Math.max(64, maxBytes)), true);
    Header header =
        new Header(
            Variant.SCALABLE,
            filter.funnelId(),
            Window.seedOf(filter.seed(), number),
            filter.expectedKeys(),
            filter.fpp(),
            plan.growth(),
            null,
            parts.stream().map(part -> new Part(part.layout(), part.capacity())).toList());
    StageChain chain = new StageChain(plan, new Stages(header, tables, keysInLast));
    return new Slice(Objects.requireNonNull(filter.window()), number, chain);
  }

  /** As {@link #of}, with only an empty first stage. */
  static Slice empty(Header filter, List<Slice> earlier, long number) {
    Part first = filter.parts().get(0);
    long multiplier = Hashes.multiplier(Window.seedOf(filter.seed(), number), 0);
    BitTable[] tables = {new BitTable(first.layout(), multiplier)};
    return of(filter, earlier, number, List.of(first), tables, 0);
  }

  /** The keys whose latest put was in this slice. */
  long keys() {
    return Math.max(0, chain.stages().keys() - renewed.sum());
  }

  Slice copy(Window window) {
    Slice copy = new Slice(window, number, chain.copy());
    copy.renewed.add(renewed.sum());
    return copy;
  }
}
