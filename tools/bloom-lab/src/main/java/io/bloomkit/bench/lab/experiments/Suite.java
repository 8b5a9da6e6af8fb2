package io.bloomkit.bench.lab.experiments;

import static io.bloomkit.bench.lab.Subject.CLASSIC;
import static io.bloomkit.bench.lab.Subject.COUNTING;
import static io.bloomkit.bench.lab.Subject.DATASKETCHES;
import static io.bloomkit.bench.lab.Subject.GUAVA;
import static io.bloomkit.bench.lab.Subject.PARQUET;
import static io.bloomkit.bench.lab.Subject.SCALABLE;
import static io.bloomkit.bench.lab.Subject.SPARK;
import static io.bloomkit.bench.lab.Subject.STANDARD;
import static io.bloomkit.bench.lab.experiments.Choices.or;

import io.bloomkit.bench.lab.Experiment;
import io.bloomkit.bench.lab.HashFunction;
import io.bloomkit.bench.lab.KeySource;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Setting;
import io.bloomkit.bench.lab.Subject;
import io.bloomkit.bench.lab.filters.OwnHashFilter;
import io.bloomkit.bench.lab.measure.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lists the points of each experiment, with its defaults where the user chose nothing. */
public final class Suite {
  private static final List<Double> RATES = List.of(1e-1, 1e-2, 1e-3, 1e-4);
  private static final List<Double> TIGHT_RATES = List.of(1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7);
  private static final double[] LOADS = {0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 6};
  private static final int TINY = 100;

  private Suite() {}

  public static List<Point> points(Choices choices) {
    List<Point> points = new ArrayList<>();
    for (Experiment experiment : choices.experiments()) {
      List<KeySource> usual =
          experiment == Experiment.HASH
              ? List.of(KeySource.SEQUENTIAL, KeySource.URL, KeySource.CODES)
              : List.of(KeySource.SEQUENTIAL);
      for (KeySource source : or(choices.keys(), usual)) {
        Setting blank = new Setting(experiment, "", source.name(), Map.of(), Map.of());
        points.addAll(points(experiment, new Grid(choices, source, List.of(blank))).toList());
        Grid.refuseTooMany(points.size());
      }
    }
    return points;
  }

  private static Stream<Point> points(Experiment experiment, Grid grid) {
    return switch (experiment) {
      case REQUESTED ->
          compare(
              grid.overCapacities(1, TINY, 50_000)
                  // Tight rates take billions of trials, which only numeric keys make quickly.
                  .over(
                      Parameter.P,
                      at -> at.n() <= TINY && !grid.source().isText() ? TIGHT_RATES : RATES),
              List.of(STANDARD, COUNTING, SCALABLE, GUAVA, DATASKETCHES, SPARK, PARQUET));
      case LOAD ->
          compare(
              grid.overCapacities(grid.most(Parameter.LOAD, LOADS), 10_000)
                  .over(Parameter.P, 0.01)
                  .over(Parameter.LOAD, LOADS),
              List.of(STANDARD, COUNTING, SCALABLE, GUAVA));
      case VARIATION ->
          compare(
              grid.overCapacities(1, 50, 100, 300, 1000, 3000).over(Parameter.P, 0.01),
              List.of(STANDARD, COUNTING, CLASSIC));
      case MEMORY ->
          compare(
              grid.overCapacities(1, 10_000).over(Parameter.P, any -> RATES),
              List.of(STANDARD, COUNTING, SCALABLE, CLASSIC, PARQUET));
      case HASH ->
          fill(
              grid.overCapacities(1, 50_000).over(Parameter.P, 1e-3),
              or(grid.choices().hashes(), HashFunction.BUILT_IN).stream()
                  .map(OwnHashFilter::subject)
                  .toList());
      case CLASSIC -> ClassicPoints.of(grid);
      case COUNTING -> CountingPoints.of(grid);
      case SCALABLE -> ScalablePoints.of(grid);
      case SPACE -> ScalablePoints.sizes(grid);
      case EXPIRING -> ExpiringPoints.of(grid);
    };
  }

  private static Stream<Point> compare(Grid grid, List<Subject> usual) {
    return fill(grid, or(grid.choices().filters(), usual));
  }

  private static Stream<Point> fill(Grid grid, List<Subject> subjects) {
    return subjects.stream()
        .flatMap(subject -> grid.points(setting -> Point.filled(subject, setting, grid.source())));
  }
}
