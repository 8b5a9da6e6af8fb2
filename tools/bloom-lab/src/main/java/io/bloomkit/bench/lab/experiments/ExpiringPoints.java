package io.bloomkit.bench.lab.experiments;

import static io.bloomkit.bench.lab.Parameter.BURST;
import static io.bloomkit.bench.lab.Parameter.TIME;

import io.bloomkit.bench.lab.Claim;
import io.bloomkit.bench.lab.KeySource;
import io.bloomkit.bench.lab.LabFilter;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Setting;
import io.bloomkit.bench.lab.filters.KitFilter;
import io.bloomkit.bench.lab.keys.Keys;
import io.bloomkit.bench.lab.measure.Point;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The expiring experiment: a steady stream of n new keys in each window, with one burst. Times are
 * in windows. A point's members are the keys of the last window before its time.
 */
public final class ExpiringPoints {
  public static final double BURST_START = 2;
  public static final double BURST_END = 2.5;

  private static final Duration WINDOW = Duration.ofDays(1);
  private static final double USUAL_BURST = 5;

  /** The clock moves in this many steps to a window, and keys are put as each step starts. */
  private static final int TICKS = 64;

  /** The middle and nearly the end of each quarter: the rate peaks just before keys expire. */
  private static final double[] TIMES =
      IntStream.rangeClosed(1, 40).mapToDouble(i -> i / 8.0 - 0.005).toArray();

  private ExpiringPoints() {}

  static Stream<Point> of(Grid start) {
    double most = arrived(start.most(TIME, TIMES), start.most(BURST, USUAL_BURST));
    return start
        .overCapacities(most, 10_000)
        .over(Parameter.P, 0.01)
        .over(BURST, USUAL_BURST)
        .over(TIME, TIMES)
        .points(setting -> point(setting.named("expiring"), start.source()));
  }

  private static Point point(Setting setting, KeySource source) {
    double time = setting.get(TIME);
    long all = keysBefore(time, setting);
    // Counting from a whole tick leaves out keys that were put a little more than a window ago.
    long expired = keysBefore(Math.ceil((time - 1) * TICKS) / TICKS, setting);
    if (expired == all) {
      throw new IllegalArgumentException(setting + " holds no keys. Raise n().");
    }
    return new Point(
        setting,
        source,
        Claim.AT_MOST_P,
        new Point.Ranges(expired, all - expired, all),
        (keys, seed) -> build(setting, all, keys, seed));
  }

  private static LabFilter build(Setting setting, long all, Keys keys, long seed) {
    AtomicLong millis = new AtomicLong();
    LabFilter filter =
        KitFilter.expiring(
            WINDOW, setting.n(), setting.p(), () -> Instant.ofEpochMilli(millis.get()), seed);
    double end = setting.get(TIME);
    long next = 0;
    for (int tick = 0; tick < end * TICKS; tick++) {
      millis.set(tick * WINDOW.toMillis() / TICKS);
      long upTo = Math.min(all, keysBefore((tick + 1.0) / TICKS, setting));
      keys.put(filter, next, upTo - next);
      next = upTo;
    }
    millis.set((long) (end * (double) WINDOW.toMillis()));
    return filter;
  }

  private static long keysBefore(double time, Setting setting) {
    return (long) Math.ceil((double) setting.n() * arrived(time, setting.get(BURST)));
  }

  /** The keys up to this time, as a multiple of n. */
  private static double arrived(double time, double burst) {
    double inBurst = Math.max(0, Math.min(time, BURST_END) - BURST_START);
    return Math.max(0, time) + (burst - 1) * inBurst;
  }
}
