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
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;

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
    return after(
        steady(capacity, 4.0 * (double) firstCapacity(capacity) / capacity), fpp, SEQUENTIAL);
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

  /** This load all but fills two stages in each slice. */
  private static RateCheck<Long> longBurst() {
    return after(steady(40_000, 9.2), 0.01, SEQUENTIAL);
  }

  private static History steady(int expectedKeys, double load) {
    return History.of(DAY, expectedKeys, 0, Collections.nCopies(6, new Step(0.25, load)), 0);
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
    double ruledOut = 1;
    for (int keys : slices.tailMap(newest - LIVE_SLICES, false).values()) {
      ruledOut *= ruledOutBySlice(history.expectedKeys(), fpp / LIVE_SLICES, keys);
    }
    return 1 - ruledOut;
  }

  /** The first stage gets three quarters of the rate, and the rest is tightened by 0.85. */
  private static double ruledOutBySlice(int expectedKeys, double fpp, int keys) {
    StageModel stage = StageModel.sized(firstCapacity(expectedKeys), FIRST_SHARE * fpp);
    double nextRate = (1 - FIRST_SHARE) * fpp * 0.15;
    double ruledOut = 1;
    // Of the keys that are left for a stage, only those that the earlier ones rule out reach it.
    for (double left = keys; ; stage = stage.next(nextRate), nextRate *= 0.85) {
      double untilFull = stage.keysSeen(stage.capacity());
      if (left * ruledOut <= untilFull) {
        return ruledOut * (1 - stage.layout().rate(left * ruledOut));
      }
      left -= untilFull / ruledOut;
      ruledOut *= 1 - stage.layout().rate(untilFull);
    }
  }

  /** A quarter of the window's keys, and three standard deviations more. */
  private static long firstCapacity(int expectedKeys) {
    return (long) Math.ceil(expectedKeys / 4.0 + 3 * Math.sqrt(expectedKeys / 4.0));
  }
}
