package io.bloomkit.bench.lab.measure;

import com.google.common.base.Throwables;
import io.bloomkit.bench.lab.Lab;
import io.bloomkit.bench.lab.Results;
import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.Row.Outcome;
import io.bloomkit.bench.lab.measure.Planner.Plan;
import io.bloomkit.stats.Confidence;
import io.bloomkit.stats.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.DoubleAdder;

/**
 * Plans and measures a list of points, once. A filter's seed follows from its point and its index,
 * and outcomes are collected in index order, so the number of threads cannot change a result.
 */
public final class Measurement {
  /** Enough to keep all threads busy and the progress bar moving. */
  private static final int TASKS_PER_POINT = 64;

  private final Sampling sampling;
  private final int threads;
  private final Lab.Listener listener;
  private final Notes notes;
  private final DoubleAdder done = new DoubleAdder();

  public Measurement(Sampling sampling, int threads, Lab.Listener listener) {
    this.sampling = sampling;
    this.threads = threads;
    this.listener = listener;
    this.notes = new Notes(sampling, threads, listener);
  }

  public Results measure(List<Point> points) {
    points.stream().map(Point::source).distinct().forEach(notes::reportRepeatedKeys);
    // By default an undecided point is measured once more, and that interval may miss too.
    int looks = sampling.precision().isEmpty() ? 2 : 1;
    int rates = (int) points.stream().filter(point -> !point.isSizeOnly()).count();
    Confidence confidence = Confidence.overall(sampling.confidence(), Math.max(1, looks * rates));
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<Plan> plans = plan(points, new Planner(sampling, confidence, points.size()), pool);
      // Progress is a share of this, and sizes alone cost nothing.
      double total = plans.stream().mapToDouble(Plan::nanos).sum() + 1;
      List<List<Future<List<Outcome>>>> tasks =
          plans.stream().map(plan -> submit(plan, total, pool)).toList();
      List<Row> rows = new ArrayList<>();
      for (int i = 0; i < plans.size(); i++) {
        Plan plan = plans.get(i);
        Row row = row(plan, tasks.get(i), confidence);
        if (looks > 1 && row.verdict() == Verdict.INCONCLUSIVE && plan.hasFewFilters()) {
          Plan larger = new Plan(plan.point(), 8 * plan.filters(), plan.trialsEach(), false);
          row = row(larger, submit(larger, total, pool), confidence);
        }
        rows.add(row);
      }
      sampling.precision().ifPresent(precision -> notes.reportWideIntervals(rows, precision));
      return new Results(
          List.copyOf(rows),
          sampling.seed(),
          sampling.confidence(),
          sampling.tolerance(),
          notes.forReport());
    } finally {
      pool.shutdownNow();
    }
  }

  private Row row(Plan plan, List<Future<List<Outcome>>> tasks, Confidence confidence) {
    Point point = plan.point();
    return new Row(
        point.setting(),
        point.claim(),
        point.ranges().members(),
        plan.trialsEach(),
        tasks.stream().flatMap(task -> await(task).stream()).toList(),
        confidence.alpha(),
        sampling.tolerance());
  }

  private List<Plan> plan(List<Point> points, Planner planner, ExecutorService pool) {
    List<Plan> pilots = points.stream().map(planner::pilot).toList();
    notes.announce("Planning this measurement", pilots);
    List<Future<Plan>> pending =
        pilots.stream().map(pilot -> pool.submit(() -> planner.plan(pilot))).toList();
    List<Plan> plans = pending.stream().map(Measurement::await).toList();
    notes.reportShortages(plans);
    notes.announce("This measurement", plans);
    return plans;
  }

  private List<Future<List<Outcome>>> submit(Plan plan, double total, ExecutorService pool) {
    List<Future<List<Outcome>>> tasks = new ArrayList<>();
    long perTask = (plan.filters() + TASKS_PER_POINT - 1) / TASKS_PER_POINT;
    for (long next = 0; next < plan.filters(); next += perTask) {
      long first = next;
      long filters = Math.min(perTask, plan.filters() - first);
      tasks.add(
          pool.submit(
              () -> {
                List<Outcome> outcomes =
                    plan.point().measure(sampling.seed(), first, filters, plan.trialsEach());
                done.add((double) filters * plan.point().nanos(plan.trialsEach()));
                listener.progress(Math.min(1, done.sum() / total));
                return outcomes;
              }));
    }
    return tasks;
  }

  private static <T> T await(Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("the measurement was interrupted", e);
    } catch (ExecutionException e) {
      if (e.getCause() != null) {
        Throwables.throwIfUnchecked(e.getCause());
      }
      throw new IllegalStateException(e);
    }
  }
}
