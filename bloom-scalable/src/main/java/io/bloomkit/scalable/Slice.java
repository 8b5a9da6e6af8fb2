package io.bloomkit.scalable;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.internal.format.Growth;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.format.Header.Part;
import io.bloomkit.internal.format.Window;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Checks;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.internal.table.BitTable;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/**
 * The keys that an expiring filter was given in one quarter of its window. A slice grows as a
 * scalable filter does, and keeps a fifth of the filter's rate, since five are live at a time.
 */
final class Slice {
  /** No slice or stage is smaller than this share of the planned one. */
  private static final int SMALLEST_SHARE = 16;

  final long number;
  final long endMillis;
  final long expiryMillis;
  final StageChain chain;

  /** The keys here that have been put again in a later slice, and are counted there. */
  final LongAdder renewed = new LongAdder();

  /** Whether the next slice has begun, or is about to. Puts then no longer count in this one. */
  volatile boolean closed;

  private Slice(Window window, long number, StageChain chain) {
    this.number = number;
    this.endMillis = window.startOf(number + 1);
    this.expiryMillis = window.expiryOf(number);
    this.chain = chain;
  }

  /** Sizes the first stage of a slice at the expected load. */
  static Part plannedStage(long keysPerWindow, double fpp) {
    Checks.keyCount("expectedKeysPerWindow", Checks.zeroAsOne(keysPerWindow));
    Checks.rate(fpp);
    try {
      return new StagePlan(fpp / Window.LIVE_SLICES, Growth.bySize(Long.MAX_VALUE), 1)
          .first(capacityFor((double) keysPerWindow / 4));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s keys a window at fpp %s are out of reach. For each quarter of the window, %s"
              .formatted(keysPerWindow, fpp, e.getMessage()),
          e);
    }
  }

  /** Keys that arrive at random vary by the root of their number, which should not add a stage. */
  private static long capacityFor(double keys) {
    return (long) Math.ceil(keys + 3 * Math.sqrt(keys));
  }

  /**
   * A slice may grow into the memory that the earlier ones leave under the ceiling, less the
   * planned stages of the slices that will start before it expires.
   *
   * @param filter the whole filter's settings, with the planned stage as its one table
   */
  private static StagePlan planAfter(Header filter, List<Slice> earlier) {
    Part planned = filter.parts().get(0);
    long maxBytes = Objects.requireNonNull(filter.growth()).maxBytes();
    maxBytes -= (Window.LIVE_SLICES - 1 - earlier.size()) * planned.layout().bytes();
    for (Slice slice : earlier) {
      maxBytes -= slice.chain.stages().header.bodyBytes();
    }
    return new StagePlan(
        filter.fpp() / Window.LIVE_SLICES,
        Growth.bySize(Math.max(64, maxBytes)),
        planned.capacity() / SMALLEST_SHARE + 1);
  }

  /** Makes the slice that follows {@code earlier}, from its stages. */
  static Slice of(
      Header filter,
      List<Slice> earlier,
      long number,
      List<Part> parts,
      BitTable[] tables,
      long keysInLast) {
    StagePlan plan = planAfter(filter, earlier);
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

  /** As {@link #of}, with an empty stage for the recent load. */
  static Slice empty(Header filter, List<Slice> earlier, long number) {
    Part planned = filter.parts().get(0);
    StagePlan plan = planAfter(filter, earlier);
    // A lone slice may have seen only the end of its quarter. And under a ceiling the expected load
    // must always fit, which it would not in several small stages.
    boolean mayShrink =
        earlier.size() > 1 && Objects.requireNonNull(filter.growth()).maxBytes() == Long.MAX_VALUE;
    long least = mayShrink ? plan.sliceStep() : planned.capacity();
    Part first = plan.fit(List.of(), Math.max(least, capacityFor(nextLoad(earlier))));
    try {
      return empty(filter, earlier, number, first == null ? planned : first);
    } catch (OutOfMemoryError e) {
      return empty(filter, earlier, number, planned);
    }
  }

  /**
   * Is the last slice's load, and somewhat less if that was falling: a slice can grow, but not
   * shrink.
   */
  private static double nextLoad(List<Slice> earlier) {
    int count = earlier.size();
    double last = count < 1 ? 0 : (double) earlier.get(count - 1).chain.stages().keys();
    double before = count < 2 ? 0 : (double) earlier.get(count - 2).chain.stages().keys();
    return last < before ? last * Math.max(0.75, last / before) : last;
  }

  /**
   * A closed slice of the least size, to hold a filter's place while it makes room for a real one.
   */
  static Slice placeholder(Header filter, long number) {
    Slice slice = empty(filter, List.of(), number, new Part(Sizing.paired(Cells.BITS, 1, 0.5), 1));
    slice.closed = true;
    return slice;
  }

  private static Slice empty(Header filter, List<Slice> earlier, long number, Part first) {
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
    copy.closed = closed;
    return copy;
  }
}
