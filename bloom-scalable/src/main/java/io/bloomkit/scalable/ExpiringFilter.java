package io.bloomkit.scalable;

import com.esotericsoftware.kryo.DefaultSerializer;
import io.bloomkit.BloomQuery;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.internal.AbstractFilter;
import io.bloomkit.internal.Copyable;
import io.bloomkit.internal.KryoSerializer;
import io.bloomkit.internal.SerializedForm;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.FilterOutput;
import io.bloomkit.internal.format.Growth;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.format.Header.Part;
import io.bloomkit.internal.format.Window;
import io.bloomkit.internal.layout.Checks;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.internal.table.Batch.Operation;
import io.bloomkit.internal.table.BitTable;
import io.bloomkit.internal.table.Chain;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.VarHandle;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/*
 * A put goes into the newest slice, where it has one winner, and that winner gives true if no earlier
 * slice has the key. So earlier slices must not change, although a slow put may still be writing to one.
 *
 * Instead of waiting for such puts, the start of a slice closes the last one, and replaces it with a
 * copy. A put that finds its slice closed after writing asks that copy. If its key is there, every later
 * put sees it too, and its answer stands. If not, nobody does, and it starts again.
 */
/** Binds a funnel and a clock to the slices of the last five quarters of a window. */
@DefaultSerializer(KryoSerializer.class)
final class ExpiringFilter<T> extends AbstractFilter<T>
    implements ExpiringBloomFilter<T>, Copyable {
  private static final Duration MAX_WINDOW = Duration.ofDays(36_525);

  /** The settings. Its one table is the first stage of a slice at the expected load. */
  private final Header settings;

  private final Window window;
  private final InstantSource clock;
  private final Object sliceChange = new Object();

  /** Oldest first, and never empty. A quarter in which nothing was put has no slice. */
  private volatile Slice[] slices;

  private ExpiringFilter(
      Funnel<? super T> funnel, Header settings, InstantSource clock, List<Slice> slices) {
    super(funnel);
    this.settings = settings;
    this.window = new Window(Objects.requireNonNull(settings.window()).millis(), !isSystem(clock));
    this.clock = clock;
    this.slices = slices.toArray(Slice[]::new);
  }

  private static boolean isSystem(InstantSource clock) {
    return clock.equals(InstantSource.system()) || Clock.systemUTC().getClass().isInstance(clock);
  }

  static <T> ExpiringFilter<T> empty(
      Funnel<? super T> funnel,
      Duration length,
      long keys,
      double fpp,
      InstantSource clock,
      Scaling scaling) {
    if (length.compareTo(Duration.ofMillis(1)) < 0 || length.compareTo(MAX_WINDOW) > 0) {
      throw new IllegalArgumentException(
          "window is " + length + ", but must be from a millisecond to 100 years");
    } else if (scaling.growth.factor() != Growth.BY_SIZE) {
      throw new IllegalArgumentException(
          "an expiring filter chooses its own growth. Set only the ceiling or the seed");
    }
    Part first = Slice.plannedStage(keys, fpp);
    long usualBytes = Window.LIVE_SLICES * first.layout().bytes();
    if (usualBytes > scaling.growth.maxBytes()) {
      throw new IllegalArgumentException(
          "the memory ceiling is %s bytes, but the expected load needs %s"
              .formatted(scaling.growth.maxBytes(), usualBytes));
    }
    Window window = new Window(length.plusNanos(999_999).toMillis(), !isSystem(clock));
    Header settings =
        new Header(
                Variant.EXPIRING,
                funnel.id(),
                scaling.seed,
                Checks.zeroAsOne(keys),
                fpp,
                scaling.growth,
                window,
                List.of(first))
            .madeWith(funnel);
    Slice slice = Slice.empty(settings, List.of(), window.sliceAt(clock.millis()));
    return new ExpiringFilter<>(funnel, settings, clock, List.of(slice));
  }

  /** A null clock stands for the system's, and is refused if the filter had another. */
  static <T> ExpiringFilter<T> read(
      FilterInput in, Funnel<? super T> funnel, @Nullable InstantSource clock) throws IOException {
    Header header = in.header(Variant.EXPIRING, funnel);
    if (clock == null && Objects.requireNonNull(header.window()).ownClock()) {
      throw in.error(
          "holds an expiring filter with a clock of its own, and by the system's clock its keys could"
              + " expire early. Pass its clock to ExpiringBloomFilter.readFrom.");
    }
    Header settings;
    try {
      settings =
          header.with(
              Variant.EXPIRING, List.of(Slice.plannedStage(header.expectedKeys(), header.fpp())));
    } catch (IllegalArgumentException e) {
      throw in.error("has an invalid header: " + e.getMessage());
    }
    BitTable[] tables = Stages.readTables(in);
    long keysInLast = in.readTrailer(true);
    List<Slice> slices = new ArrayList<>();
    for (int end = 1; end <= tables.length; end++) {
      Part last = header.parts().get(end - 1);
      boolean newest = end == tables.length;
      if (newest || header.parts().get(end).slice() != last.slice()) {
        int start = header.sliceStart(end - 1);
        Slice slice =
            Slice.of(
                settings,
                slices,
                last.slice(),
                header.parts().subList(start, end),
                Arrays.copyOfRange(tables, start, end),
                newest ? keysInLast : 0);
        if (!newest) {
          slice.renewed.add(slice.keys() - last.sliceKeys());
        }
        slices.add(slice);
      }
    }
    return new ExpiringFilter<>(
        funnel, settings, clock == null ? InstantSource.system() : clock, slices);
  }

  /** Reads the clock only for a key that it finds, since that takes as long as the search. */
  @Override
  protected boolean holds(long hash) {
    Slice[] all = slices;
    Slice latest = latestWith(hash, all, all.length);
    if (latest == null) {
      return false;
    }
    long now = now();
    if (now >= latest.expiryMillis) {
      // Another thread may have renewed the key between the search and the look at the clock.
      all = slices;
      latest = latestWith(hash, all, all.length);
    }
    return latest != null && now < latest.expiryMillis;
  }

  private static @Nullable Slice latestWith(long hash, Slice[] slices, int end) {
    for (int i = end - 1; i >= 0; i--) {
      if (slices[i].chain.contains(hash)) {
        return slices[i];
      }
    }
    return null;
  }

  @Override
  protected boolean holdsOldKeys() {
    return false;
  }

  @Override
  protected int apply(Operation operation, Batch batch, int count) {
    return operation == Operation.LOOK_UP ? findAll(batch, count) : putAndFindNew(batch, count);
  }

  private int findAll(Batch batch, int count) {
    // The time comes first, so that the slices hold every put that renewed a key before it.
    long now = now();
    Slice[] all = slices;
    int left = count;
    Chain.begin(batch, count);
    for (int i = all.length - 1; i >= 0 && now < all[i].expiryMillis; i--) {
      left = Chain.dropFound(all[i].chain.stages().tables, 0, batch, count, left);
    }
    return Chain.listDropped(batch, count, left);
  }

  @Override
  public boolean putHash(long hash) {
    Slice[] live = advance();
    Slice newest = live[live.length - 1];
    boolean won;
    try {
      won = newest.chain.put(hash);
    } catch (FilterFullException e) {
      throw explained(e, newest);
    }
    Slice earlier = won ? latestWith(hash, live, live.length - 1) : null;
    if (earlier != null) {
      earlier.renewed.increment();
      won = false;
    }
    VarHandle.acquireFence();
    return newest.closed ? finishLatePut(hash, newest, won) : won;
  }

  private boolean finishLatePut(long hash, Slice closed, boolean won) {
    for (Slice copy : advance()) {
      if (copy.number == closed.number && copy.chain.contains(hash)) {
        // If there was no memory for a copy, a later put may have missed the key and won as well.
        return won && copy != closed;
      }
    }
    return putHash(hash);
  }

  private int putAndFindNew(Batch batch, int count) {
    Slice[] live = advance();
    Slice newest = live[live.length - 1];
    System.arraycopy(batch.hashes, 0, batch.originals, 0, count);
    int left = newest.chain.putAndKeepNew(batch, count);
    for (int i = live.length - 2; i >= 0; i--) {
      int before = left;
      left = Chain.dropFound(live[i].chain.stages().tables, 0, batch, count, left);
      live[i].renewed.add(before - left);
    }
    if (batch.failure instanceof FilterFullException full) {
      batch.failure = explained(full, newest);
    }
    VarHandle.acquireFence();
    return newest.closed ? finishLatePuts(batch, count, newest, left) : Chain.listLeft(batch, left);
  }

  /** Takes the indexes of the winners from {@code batch.pending}. */
  private int finishLatePuts(Batch batch, int count, Slice closed, int winners) {
    batch.failure = null;
    int found = 0;
    for (int i = 0; i < count; i++) {
      boolean won = Arrays.binarySearch(batch.pending, 0, winners, i) >= 0;
      try {
        batch.found[found] = i;
        found += finishLatePut(batch.originals[i], closed, won) ? 1 : 0;
      } catch (FilterFullException e) {
        batch.failure = e;
      }
    }
    return found;
  }

  private FilterFullException explained(FilterFullException full, Slice slice) {
    long now = now();
    if (slice.number <= window.sliceAt(now) + 1) {
      return full;
    }
    return new FilterFullException(
        "The filter is full, because its clock once gave a time far ahead: %s, while now it gives %s. No key expires until then. Call clear() to start again."
            .formatted(
                Instant.ofEpochMilli(window.startOf(slice.number)), Instant.ofEpochMilli(now)));
  }

  private long now() {
    return Window.cutOff(clock.millis());
  }

  /** Returns the slices, after starting the present one if the newest has ended. */
  private Slice[] advance() {
    long now = now();
    Slice[] live = slices;
    for (; hasEnded(live, now); live = slices) {
      startSlice(now);
    }
    return live;
  }

  private static boolean hasEnded(Slice[] slices, long now) {
    Slice newest = slices[slices.length - 1];
    return now >= newest.endMillis || newest.closed;
  }

  /** If this fails halfway, the newest slice stays closed, and the next put goes on from there. */
  private void startSlice(long now) {
    synchronized (sliceChange) {
      if (!hasEnded(slices, now)) {
        return;
      }
      List<Slice> live = new ArrayList<>(List.of(slices));
      long number = Math.max(window.sliceAt(now), live.get(live.size() - 1).number + 1);
      live.get(live.size() - 1).closed = true;
      live.removeIf(slice -> slice.number <= number - Window.LIVE_SLICES);
      if (!live.isEmpty()) {
        live.add(copyIfThereIsMemory(live.remove(live.size() - 1)));
      }
      // Frees the original and the expired slices before the new one is allocated.
      slices =
          live.isEmpty()
              ? new Slice[] {Slice.placeholder(settings, number - 1)}
              : live.toArray(Slice[]::new);
      try {
        live.add(Slice.empty(settings, live, number));
      } catch (OutOfMemoryError e) {
        throw new FilterFullException(
            "The filter is full: " + StageChain.noRoomFor(settings.parts().get(0)) + ".");
      }
      slices = live.toArray(Slice[]::new);
    }
  }

  private Slice copyIfThereIsMemory(Slice slice) {
    try {
      return slice.copy(window);
    } catch (OutOfMemoryError e) {
      return slice;
    }
  }

  @Override
  public void clear() {
    long number = window.sliceAt(now());
    synchronized (sliceChange) {
      slices = new Slice[] {Slice.placeholder(settings, number)};
      slices = new Slice[] {Slice.empty(settings, List.of(), number)};
    }
  }

  private List<Slice> unexpired() {
    long now = now();
    return Arrays.stream(slices).filter(slice -> now < slice.expiryMillis).toList();
  }

  @Override
  public Duration window() {
    return Duration.ofMillis(window.millis());
  }

  @Override
  public double expectedFpp() {
    return Chain.rate(
        unexpired().stream()
            .flatMap(slice -> Arrays.stream(slice.chain.stages().tables))
            .toArray(BitTable[]::new),
        0);
  }

  @Override
  public long approximateElementCount() {
    long now = now();
    long keys = 0;
    for (Slice slice : slices) {
      keys += now < slice.expiryMillis ? slice.keys() : 0;
    }
    return keys;
  }

  @Override
  public boolean isOverCapacity() {
    return false;
  }

  @Override
  public long sizeInBytes() {
    advance();
    return contents().header.bodyBytes();
  }

  @Override
  public long serializedSize() {
    return contents().header.fileBytes();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    Contents now = contents();
    FilterOutput.write(out, now.header, now.tables.toArray(BitTable[]::new), now.newest::used);
  }

  /** The stages of all slices at one moment, as a file lists them. */
  private record Contents(Header header, List<BitTable> tables, Quota newest) {}

  private Contents contents() {
    Slice[] all = slices;
    List<Part> parts = new ArrayList<>();
    List<BitTable> tables = new ArrayList<>();
    Stages newest = all[all.length - 1].chain.stages();
    for (Slice slice : all) {
      boolean past = slice != all[all.length - 1];
      Stages stages = past ? slice.chain.stages() : newest;
      for (int i = 0; i < stages.count(); i++) {
        Part part = stages.header.parts().get(i);
        long keys = past && i == stages.count() - 1 ? slice.keys() : 0;
        parts.add(new Part(part.layout(), part.capacity(), slice.number, keys));
        tables.add(stages.tables[i]);
      }
    }
    Header header =
        new Header(
            Variant.EXPIRING,
            settings.funnelId(),
            settings.hashing(),
            settings.seed(),
            settings.expectedKeys(),
            settings.fpp(),
            settings.growth(),
            window,
            parts);
    return new Contents(header, tables, newest.quota);
  }

  @Override
  public ExpiringBloomFilter<T> copy() {
    return new ExpiringFilter<>(
        funnel, settings, clock, Arrays.stream(slices).map(slice -> slice.copy(window)).toList());
  }

  @Override
  public String toString() {
    return contents().header.summary() + ", for " + window();
  }

  private Object writeReplace() {
    return new Serialized(this);
  }

  private static final class Serialized extends SerializedForm {
    private static final long serialVersionUID = 1;

    private final InstantSource clock;

    Serialized(ExpiringFilter<?> filter) {
      super(filter.funnel, filter::writeTo);
      this.clock = filter.clock;
    }

    /**
     * The clock comes later in the stream, so the system's stands in until {@link #readResolve}.
     */
    @Override
    protected BloomQuery<?> read(FilterInput in, Funnel<?> funnel) throws IOException {
      return ExpiringFilter.read(in, funnel, InstantSource.system());
    }

    @Override
    protected Object readResolve() {
      ExpiringFilter<?> read = (ExpiringFilter<?>) super.readResolve();
      return new ExpiringFilter<>(read.funnel, read.settings, clock, List.of(read.slices));
    }
  }
}
