package io.bloomkit.bench.lab.measure;

import io.bloomkit.bench.lab.KeySource;
import io.bloomkit.bench.lab.Lab;
import io.bloomkit.bench.lab.Numbers;
import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.measure.Planner.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells the user what a measurement will cost and where it falls short, or refuses it. */
final class Notes {
  private static final double LONG_SECONDS = 60;
  private static final double MAX_SECONDS = 7 * 24 * 3600;

  /** An interval may exceed the precision by this factor, since its width is itself random. */
  private static final double WIDTH_SLACK = 1.3;

  private final Sampling sampling;
  private final int cores;
  private final Lab.Listener listener;
  private final List<String> forReport = new ArrayList<>();

  Notes(Sampling sampling, int threads, Lab.Listener listener) {
    this.sampling = sampling;
    this.cores = Math.min(threads, Runtime.getRuntime().availableProcessors());
    this.listener = listener;
  }

  List<String> forReport() {
    return List.copyOf(forReport);
  }

  void reportRepeatedKeys(KeySource source) {
    if (source.duplicates() > 0) {
      note(
          "%s: repeated lines dropped: %s. Distinct keys left: %s."
              .formatted(
                  source.name(), Numbers.count(source.duplicates()), Numbers.count(source.size())));
    }
  }

  void reportShortages(List<Plan> plans) {
    Set<KeySource> reported = new HashSet<>();
    for (Plan plan : plans) {
      KeySource source = plan.point().source();
      if (plan.shortOfKeys() && reported.add(source)) {
        String shortage =
            "%s has only %s distinct keys, too few to measure %s"
                .formatted(source.name(), Numbers.count(source.size()), plan.point().setting());
        if (sampling.precision().isPresent()) {
          throw new IllegalArgumentException(
              shortage + " at this precision(). Raise it or p(), or give more keys.");
        }
        note(shortage + " as finely as usual. Such points may be inconclusive.");
      }
    }
  }

  void announce(String what, List<Plan> plans) {
    double seconds = plans.stream().mapToDouble(Plan::nanos).sum() / 1e9 / cores;
    double trials =
        plans.stream()
            .mapToDouble(plan -> (double) plan.filters() * (double) plan.trialsEach())
            .sum();
    String forecast =
        ("%s makes %s lookups and would take roughly %s."
                + " To shorten it, raise p(), precision() or tolerance(), or lower n().")
            .formatted(what, Numbers.digits(trials, 2), duration(seconds));
    if (seconds > MAX_SECONDS) {
      throw new IllegalArgumentException(forecast + " The limit is a week.");
    }
    long filters = plans.stream().mapToLong(Plan::filters).sum();
    if (filters > Planner.MAX_FILTERS) {
      throw new IllegalArgumentException(
          "this precision() needs %s filters, and the limit is %s. Raise it, or shorten the lists."
              .formatted(Numbers.count(filters), Numbers.count(Planner.MAX_FILTERS)));
    }
    if (seconds > LONG_SECONDS) {
      listener.note(forecast);
    }
  }

  /** The plan can only guess how much filters differ. */
  void reportWideIntervals(List<Row> rows, double precision) {
    long wide =
        rows.stream()
            .filter(row -> row.trials() > 0 && reach(row) > WIDTH_SLACK * precision)
            .count();
    if (wide > 0) {
      note(
          "Intervals well wider than precision(), because their filters differ so much: %s of %s."
              .formatted(wide, rows.size()));
    }
  }

  private static double reach(Row row) {
    double halfWidth = (row.interval().high() - row.interval().low()) / 2;
    return halfWidth / Math.max(row.rate(), row.setting().p());
  }

  private static String duration(double seconds) {
    if (seconds < 2 * 3600) {
      return Numbers.digits(seconds / 60, 2) + " minutes";
    }
    return seconds < 48 * 3600
        ? Numbers.digits(seconds / 3600, 2) + " hours"
        : Numbers.digits(seconds / (24 * 3600), 2) + " days";
  }

  private void note(String text) {
    forReport.add(text);
    listener.note(text);
  }
}
