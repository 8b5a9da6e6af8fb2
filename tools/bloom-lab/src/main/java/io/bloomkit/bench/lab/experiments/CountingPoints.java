package io.bloomkit.bench.lab.experiments;

import static io.bloomkit.bench.lab.Parameter.ILLEGAL_REMOVES;
import static io.bloomkit.bench.lab.Parameter.REPEATS;
import static io.bloomkit.bench.lab.Parameter.TURNOVER;

import io.bloomkit.bench.lab.Claim;
import io.bloomkit.bench.lab.KeySource;
import io.bloomkit.bench.lab.LabFilter;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Setting;
import io.bloomkit.bench.lab.filters.KitFilter;
import io.bloomkit.bench.lab.keys.Keys;
import io.bloomkit.bench.lab.measure.Point;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.Sizing;
import java.util.stream.Stream;

/**
 * The counting experiment. Under churn, the oldest keys make way for new ones, and some keys may be
 * put and removed several times. Under illegal removes, keys that were never put are removed.
 */
final class CountingPoints {
  private static final double[] TURNOVERS = {0, 1, 2, 4, 8, 16};
  private static final double[] REMOVES = {1, 2, 4, 8, 16};

  /** Keys are replaced in groups of this many, and the first of each group is the repeated one. */
  private static final int GROUP = 100;

  private CountingPoints() {}

  /** Measures both workloads, unless the options concern only one of them. */
  static Stream<Point> of(Grid start) {
    boolean churnChosen = start.choices().has(REPEATS) || start.choices().has(TURNOVER);
    boolean countersChosen = start.choices().has(Parameter.COUNTER);
    boolean removesChosen = start.choices().has(ILLEGAL_REMOVES);
    double most = Math.max(start.most(TURNOVER, TURNOVERS), start.most(ILLEGAL_REMOVES, REMOVES));
    Grid grid = start.overCapacities(1 + most, 10_000).over(Parameter.P, 0.01);
    Stream.Builder<Grid> workloads = Stream.builder();
    if (countersChosen) {
      workloads.add(grid.over(REPEATS, 1).over(TURNOVER, 0, 4).over(Parameter.COUNTER));
    } else if (churnChosen || !removesChosen) {
      workloads.add(grid.over(REPEATS, 1, 20).over(TURNOVER, TURNOVERS));
    }
    if (removesChosen || !(churnChosen || countersChosen)) {
      workloads.add(grid.over(ILLEGAL_REMOVES, REMOVES));
    }
    return workloads.build().flatMap(each -> each.points(at -> point(at, grid.source())));
  }

  private static Point point(Setting setting, KeySource source) {
    long n = setting.n();
    Layout layout = Sizing.paired(Cells.COUNTERS, n, setting.p());
    long firstMember = n * (long) setting.get(TURNOVER, 0);
    long removes = Math.round((double) n * setting.get(ILLEGAL_REMOVES, 0));
    return new Point(
        setting
            .named(workload(setting))
            .implying(Parameter.M, (double) layout.slots())
            .implying(Parameter.K, layout.slotsPerKey()),
        source,
        Claim.AT_MOST_P,
        new Point.Ranges(firstMember, n, firstMember + n + removes),
        (keys, seed) -> build(setting, removes, keys, seed));
  }

  private static String workload(Setting setting) {
    if (setting.swept().containsKey(ILLEGAL_REMOVES)) {
      return "illegal removes";
    }
    long repeats = (long) setting.get(REPEATS);
    return repeats == 1 ? "distinct keys" : "1% of keys put " + repeats + " times";
  }

  private static LabFilter build(Setting setting, long removes, Keys keys, long seed) {
    long n = setting.n();
    int repeats = (int) setting.get(REPEATS, 1);
    int turnover = (int) setting.get(TURNOVER, 0);
    KitFilter filter = KitFilter.counting(n, setting.p(), seed);
    for (int round = 0; round <= turnover; round++) {
      for (long offset = 0; offset < n; offset += GROUP) {
        long first = round * n + offset;
        for (int pass = 0; pass < repeats; pass++) {
          long count = pass == 0 ? Math.min(GROUP, n - offset) : 1;
          if (round > 0) {
            filter.remove(keys, first - n, count);
          }
          keys.put(filter, first, count);
        }
      }
    }
    filter.remove(keys, (turnover + 1) * n, removes);
    return filter;
  }
}
