package io.bloomkit.scalable;

import static io.bloomkit.testing.KeyShape.SEQUENTIAL;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.BloomFilter;
import io.bloomkit.testing.KeyShape;
import io.bloomkit.testing.RateCheck;
import io.bloomkit.testing.RateContract;
import io.bloomkit.testing.Rates;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.Tag;

class ExpiringRateTest extends RateContract {
  private static final int MAX_KEYS = 20_000;
  private static final int LIVE_SLICES = 5;
  private static final double FIRST_SHARE = 0.75;
  private static final long DAY = Duration.ofDays(1).toMillis();

  /** The clock moves by this many windows, and then this many quarters' worth of keys arrive. */
  private record Step(double windows, double load) {}

  /**
   * Keys that are put when the clock shows {@code millis}, and the latest time that it has shown.
   */
  private record Arrival(long millis, long latestMillis, int keys) {}

  /** A filter's settings and its puts. It is measured at {@code endMillis}. */
  private record History(long windowMillis, int expectedKeys, List<Arrival> puts, long endMillis) {
    static History of(long window, int expectedKeys, long start, List<Step> steps, double idle) {
      List<Arrival> puts = new ArrayList<>();
      long now = start;
      long latest = Long.MIN_VALUE;
      for (Step step : steps) {
        now += (long) (step.windows() * (double) window);
        latest = Math.max(latest, now);
        puts.add(new Arrival(now, latest, (int) Math.ceil(step.load() * expectedKeys / 4)));
      }
      return new History(window, expectedKeys, puts, now + (long) (idle * (double) window));
    }

    long sliceAt(long millis) {
      return Math.floorDiv(4 * millis, windowMillis);
    }
  }

  /** Mostly a steady stream, with bursts, lulls, long pauses and a clock that steps back. */
  @Override
  protected Arbitrary<RateCheck<?>> states() {
    Arbitrary<Step> steps =
        Combinators.combine(
                Arbitraries.of(0.25, 0.25, 0.25, 0.25, 0.2, 0.07, 0.0, 0.4, -0.05, -0.6, 1000.0),
                Arbitraries.of(1.0, 1.0, 1.0, 1.2, 0.3, 2.0, 5.0, 10.0, 80.0))
            .as(Step::new);
    Arbitrary<History> histories =
        Combinators.combine(
                logUniform(100, 365.0 * DAY).map(Double::longValue),
                logUniform(20, 5000).map(Double::intValue),
                Arbitraries.of(0L, -12_345L, 1_800_000_000_123L),
                steps.list().ofMinSize(3).ofMaxSize(12),
                Arbitraries.of(0.0, 0.0, 0.3, 0.9, -0.5))
            .as(History::of);
    return Combinators.combine(histories, logUniform(5e-3, 0.5), keyShapes())
        .<RateCheck<?>>as(ExpiringRateTest::after)
        .filter(check -> check.keys() <= MAX_KEYS);
  }

  /** Five slices, each with as many keys as its first stage holds. */
  @Override
  protected RateCheck<Long> full(int capacity, double fpp) {
    List<Arrival> puts = new ArrayList<>();
    long keys = withMargin(capacity / 4.0);
    for (long millis = 0; millis <= DAY; millis += DAY / 4, keys = withMargin((double) keys)) {
      puts.add(new Arrival(millis, millis, (int) keys));
    }
    return after(new History(DAY, capacity, puts, DAY), fpp, SEQUENTIAL);
  }

  @Override
  protected double peakShare() {
    return FIRST_SHARE;
  }

  @Example
  void rateIsTheModelsWhenABurstFillsEverySlice() {
    longBurst().assertHolds();
  }

  @Example
  void longBurst_rejectsInflatedFilters() {
    longBurst().assertRejectsInflatedFilters();
  }

  @Override
  protected RateCheck<Long> large() {
    return after(
        History.of(DAY, 4_400_000, 0, Collections.nCopies(2, new Step(0.25, 1.3)), 0),
        0.01,
        SEQUENTIAL);
  }

  /** Each slice gets twice the keys of the one before, and so grows by several stages. */
  private static RateCheck<Long> longBurst() {
    List<Step> doubling = Stream.of(2, 4, 8, 16, 32).map(load -> new Step(0.25, load)).toList();
    return after(History.of(DAY, 20_000, 0, doubling, 0), 0.01, SEQUENTIAL);
  }

  private static <T> RateCheck<T> after(History history, double fpp, KeyShape<T> shape) {
    return new RateCheck<>(
        history.toString(),
        fpp,
        rate -> model(history, rate),
        shape,
        history.puts().stream().mapToInt(Arrival::keys).sum(),
        (rate, seed, first) -> replay(history, rate, shape, seed, first));
  }

  private static <T> BloomFilter<T> replay(
      History history, double fpp, KeyShape<T> shape, long seed, long first) {
    AtomicLong clock = new AtomicLong(history.puts().get(0).millis());
    BloomFilter<T> filter =
        ExpiringBloomFilter.create(
            shape.funnel(),
            Duration.ofMillis(history.windowMillis()),
            history.expectedKeys(),
            fpp,
            () -> Instant.ofEpochMilli(clock.get()),
            Scaling.defaults().withSeed(seed));
    long next = first;
    for (Arrival arrival : history.puts()) {
      clock.set(arrival.millis());
      filter.putEach(Rates.keys(shape, next, arrival.keys()));
      next += arrival.keys();
    }
    clock.set(history.endMillis());
    long latest = history.puts().get(history.puts().size() - 1).latestMillis();
    next = first;
    for (Arrival arrival : history.puts()) {
      if (arrival.latestMillis() + history.windowMillis() >= Math.max(latest, clock.get())) {
        assertEquals(arrival.keys(), Rates.hits(filter, shape, next, arrival.keys()), "early loss");
      }
      next += arrival.keys();
    }
    return filter;
  }

  /** An absent key is a hit unless each of the five latest slices rules it out. */
  private static double model(History history, double fpp) {
    NavigableMap<Long, Integer> slices = new TreeMap<>();
    for (Arrival arrival : history.puts()) {
      slices.merge(history.sliceAt(arrival.latestMillis()), arrival.keys(), Integer::sum);
    }
    long newest = Math.max(slices.lastKey(), history.sliceAt(history.endMillis()));
    long planned = withMargin(history.expectedKeys() / 4.0);
    NavigableMap<Long, Double> newKeys = new TreeMap<>();
    double ruledOut = 1;
    for (Map.Entry<Long, Integer> slice : slices.entrySet()) {
      List<Double> earlier =
          List.copyOf(newKeys.tailMap(slice.getKey() - LIVE_SLICES, false).values());
      long first = firstCapacity(earlier, planned);
      Filled filled = fill(first, planned / 16 + 1, fpp / LIVE_SLICES, slice.getValue());
      newKeys.put(slice.getKey(), filled.newKeys());
      ruledOut *= slice.getKey() > newest - LIVE_SLICES ? filled.ruledOut() : 1;
    }
    return 1 - ruledOut;
  }

  /** The last slice's keys, and up to a quarter less if they were fewer than the ones before. */
  private static long firstCapacity(List<Double> earlier, long planned) {
    int count = earlier.size();
    if (count < 2) {
      return Math.max(planned, count == 0 ? 0 : withMargin(earlier.get(0)));
    }
    double last = earlier.get(count - 1);
    double trend = Math.max(0.75, Math.min(1, last / earlier.get(count - 2)));
    return Math.max(planned / 16 + 1, withMargin(last * trend));
  }

  private record Filled(double ruledOut, double newKeys) {}

  /** The first stage gets three quarters of the rate, and the rest is tightened by 0.85. */
  private static Filled fill(long firstCapacity, long leastStep, double fpp, int keys) {
    StageModel stage = StageModel.sized(firstCapacity, FIRST_SHARE * fpp);
    double ruledOut = 1;
    long held = 0;
    // Of the keys that are left for a stage, only those that the earlier ones rule out reach it.
    double left = keys;
    for (int stages = 1; ; stages++) {
      double untilFull = stage.keysSeen(stage.capacity());
      if (left * ruledOut <= untilFull) {
        double seen = left * ruledOut;
        return new Filled(
            ruledOut * (1 - stage.layout().rate(seen)), (double) held + stage.newAmong(seen));
      }
      left -= untilFull / ruledOut;
      ruledOut *= 1 - stage.layout().rate(untilFull);
      held += stage.capacity();
      double rate = (1 - FIRST_SHARE) * fpp * 0.15 * Math.pow(0.85, stages - 1);
      stage = StageModel.filledUp(Math.max(leastStep, stages < 16 ? held / 6 : held), rate);
    }
  }

  /** Three standard deviations more. */
  private static long withMargin(double keys) {
    return (long) Math.ceil(keys + 3 * Math.sqrt(keys));
  }

  @Override
  @Example
  @Tag("slow")
  public void smallFiltersKeepOneInAMillion() {
    super.smallFiltersKeepOneInAMillion();
  }

  @Override
  @Example
  @Tag("slow")
  public void oneInAMillion_rejectsInflatedFilters() {
    super.oneInAMillion_rejectsInflatedFilters();
  }
}
