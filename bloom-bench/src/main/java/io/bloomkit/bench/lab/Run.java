package io.bloomkit.bench.lab;

import com.google.common.base.Throwables;
import io.bloomkit.bench.lab.Planner.Plan;
import io.bloomkit.bench.lab.Point.Outcome;
import io.bloomkit.stats.Confidence;
import io.bloomkit.stats.Interval;
import io.bloomkit.stats.RateSample;
import io.bloomkit.stats.Verdict;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.ToDoubleFunction;

/*
 * One run. Each filter is a task whose seed follows from its point and index, and outcomes are
 * added up in index order, so the number of threads cannot change a result.
 */
final class Run {
  private static final double LONG_SECONDS = 60;
  private static final double MAX_SECONDS = 7 * 24 * 3600;

  /** Points in the queue at once: enough to keep all threads busy, at little memory. */
  private static final int POINTS_AHEAD = 8;

  private final Lab lab;
  private final List<String> notes = new ArrayList<>();
  private final DoubleAdder done = new DoubleAdder();

  Run(Lab lab) {
    this.lab = lab;
  }

  Results measure(List<Point> points) {
    for (KeySource source : lab.keys) {
      if (source.duplicates() > 0) {
        note(
            "%s: repeated lines dropped: %s. Distinct keys left: %s."
                .formatted(
                    source.name(),
                    Numbers.count(source.duplicates()),
                    Numbers.count(source.size())));
      }
    }
    Confidence confidence = Confidence.overall(lab.confidence, points.size());
    ExecutorService pool = Executors.newFixedThreadPool(lab.threads);
    try {
      List<Plan> plans = plan(points, new Planner(lab, confidence), pool);
      double total = plans.stream().mapToDouble(Plan::nanos).sum();
      Deque<List<Future<Outcome>>> queued = new ArrayDeque<>();
      List<Row> rows = new ArrayList<>();
      for (Plan plan : plans) {
        while (queued.size() < POINTS_AHEAD && rows.size() + queued.size() < plans.size()) {
          queued.add(submit(plans.get(rows.size() + queued.size()), total, pool));
        }
        rows.add(row(plan, queued.remove().stream().map(Run::await).toList(), confidence));
      }
      lab.precision.ifPresent(precision -> reportWideIntervals(rows, precision));
      return new Results(
          List.copyOf(rows), lab.seed, lab.confidence, lab.tolerance, List.copyOf(notes));
    } finally {
      pool.shutdownNow();
    }
  }

  private List<Plan> plan(List<Point> points, Planner planner, ExecutorService pool) {
    List<Plan> pilots = points.stream().map(planner::pilot).toList();
    announce("Planning this run", pilots);
    List<Future<Plan>> pending =
        pilots.stream().map(pilot -> pool.submit(() -> planner.plan(pilot))).toList();
    List<Plan> plans = pending.stream().map(Run::await).toList();
    for (KeySource source : lab.keys) {
      plans.stream()
          .filter(plan -> plan.shortOfKeys() && plan.point().source() == source)
          .findFirst()
          .ifPresent(this::reportShortage);
    }
    announce("This run", plans);
    return plans;
  }

  private void reportShortage(Plan plan) {
    KeySource source = plan.point().source();
    String shortage =
        "%s has only %s distinct keys, too few to measure %s"
            .formatted(source.name(), Numbers.count(source.size()), plan.point());
    if (lab.precision.isPresent()) {
      throw new IllegalArgumentException(
          shortage + " at this --precision. Raise it or --p, or give more keys.");
    }
    note(shortage + " as finely as usual. Such points may be inconclusive.");
  }

  /** The plan can only guess how much filters differ. */
  private void reportWideIntervals(List<Row> rows, double precision) {
    long wide =
        rows.stream()
            .filter(
                row ->
                    (row.interval().high() - row.interval().low()) / 2
                        > 1.5 * precision * Math.max(row.rate(), row.setting().p()))
            .count();
    if (wide > 0) {
      note(
          "Intervals well wider than --precision, because their filters differ so much: %s of %s."
              .formatted(wide, rows.size()));
    }
  }

  private void announce(String what, List<Plan> plans) {
    int cores = Math.min(lab.threads, Runtime.getRuntime().availableProcessors());
    double seconds = plans.stream().mapToDouble(Plan::nanos).sum() / 1e9 / cores;
    double probes =
        plans.stream().mapToDouble(plan -> plan.filters() * (double) plan.probesPerFilter()).sum();
    String forecast =
        ("%s makes %s probes and would take roughly %s."
                + " To shorten it, raise --p, --precision or --tolerance, or lower --n.")
            .formatted(what, Numbers.digits(probes, 2), duration(seconds));
    if (seconds > MAX_SECONDS) {
      throw new IllegalArgumentException(forecast + " The limit is a week.");
    }
    if (seconds > LONG_SECONDS) {
      lab.listener.note(forecast);
    }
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
    notes.add(text);
    lab.listener.note(text);
  }

  private List<Future<Outcome>> submit(Plan plan, double total, ExecutorService pool) {
    List<Future<Outcome>> outcomes = new ArrayList<>();
    for (int i = 0; i < plan.filters(); i++) {
      int index = i;
      outcomes.add(
          pool.submit(
              () -> {
                Outcome outcome = plan.point().trial(lab.seed, index, plan.probesPerFilter());
                done.add(plan.nanos() / plan.filters());
                lab.listener.progress(Math.min(1, done.sum() / total));
                return outcome;
              }));
    }
    return outcomes;
  }

  private Row row(Plan plan, List<Outcome> outcomes, Confidence confidence) {
    RateSample sample = new RateSample(plan.probesPerFilter());
    outcomes.forEach(outcome -> sample.addFilter(outcome.hits()));
    Interval interval = sample.interval(confidence.alpha());
    Setting setting = plan.point().setting();
    long lost = outcomes.stream().mapToLong(Outcome::lost).sum();
    double predicted = mean(outcomes, Outcome::predicted);
    Claim claim = Double.isNaN(predicted) ? Claim.AT_MOST_P : plan.point().claim();
    Verdict onRate =
        claim == Claim.AT_MOST_P
            ? Verdict.atMost(setting.p(), lab.tolerance, interval)
            : Verdict.equalTo(predicted, lab.tolerance, interval);
    return new Row(
        setting,
        sample.filters(),
        sample.trials(),
        sample.hits(),
        lost,
        interval,
        predicted,
        mean(outcomes, Outcome::bytes),
        mean(outcomes, Outcome::saturatedCounters),
        mean(outcomes, Outcome::stages),
        claim,
        lost > 0 ? Verdict.VIOLATED : onRate);
  }

  private static double mean(List<Outcome> outcomes, ToDoubleFunction<Outcome> figure) {
    return outcomes.stream().mapToDouble(figure).average().orElseThrow();
  }

  private static <T> T await(Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("the run was interrupted", e);
    } catch (ExecutionException e) {
      if (e.getCause() != null) {
        Throwables.throwIfUnchecked(e.getCause());
      }
      throw new IllegalStateException(e);
    }
  }
}
