package io.bloomkit.bench.lab.experiments;

import static io.bloomkit.bench.lab.Parameter.GROWTH;
import static io.bloomkit.bench.lab.Parameter.LOAD;
import static io.bloomkit.bench.lab.Parameter.TIGHTENING;

import io.bloomkit.bench.lab.Claim;
import io.bloomkit.bench.lab.KeySource;
import io.bloomkit.bench.lab.LabFilter;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Setting;
import io.bloomkit.bench.lab.Subject;
import io.bloomkit.bench.lab.filters.KitFilter;
import io.bloomkit.bench.lab.measure.Point;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.scalable.ScalableBloomFilter;
import io.bloomkit.scalable.Scaling;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The scalable and space experiments: filters that start at a capacity of n, and grow. */
final class ScalablePoints {
  private static final int USUAL_MAX_LOAD = 100;

  private ScalablePoints() {}

  static Stream<Point> of(Grid start) {
    return start
        .overCapacities(start.most(LOAD, USUAL_MAX_LOAD), 1000)
        .over(Parameter.P, 0.01)
        .over(GROWTH)
        .over(TIGHTENING)
        .over(LOAD, ScalablePoints::aroundEachBoundary)
        .points(setting -> Point.filled(subject(scaling(setting)), setting, start.source()));
  }

  /** The space experiment: the sizes alone, always with the default growth among them. */
  static Stream<Point> sizes(Grid start) {
    Grid usual = start.over(Parameter.N, 1000).over(Parameter.P, 0.01);
    Grid chosen = usual.over(GROWTH).over(TIGHTENING);
    double[] loads =
        IntStream.rangeClosed(0, 60).mapToDouble(i -> StrictMath.pow(10, i / 10.0)).toArray();
    return Stream.of(usual, chosen)
        .distinct()
        .flatMap(grid -> grid.over(LOAD, loads).points(ScalablePoints::size));
  }

  private static Point size(Setting setting) {
    long keys = Math.max(1, Math.round((double) setting.n() * setting.get(LOAD)));
    return new Point(
        setting.named(Subject.SCALABLE.name()),
        KeySource.SEQUENTIAL,
        Claim.AT_MOST_P,
        new Point.Ranges(0, keys, 0),
        (unused, seed) ->
            new Unbuilt(
                ScalableBloomFilter.sizeInBytes(setting.n(), setting.p(), scaling(setting), keys)));
  }

  /** Stands for a filter that is given no keys and no trials. */
  private record Unbuilt(long sizeInBytes) implements LabFilter {
    @Override
    public void put(String key) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean mightContain(String key) {
      throw new UnsupportedOperationException();
    }
  }

  private static Subject subject(Scaling scaling) {
    return new Subject(
        Subject.SCALABLE.name(), (n, p, seed) -> KitFilter.scalable(n, p, scaling, seed));
  }

  private static Scaling scaling(Setting setting) {
    Scaling scaling = Scaling.defaults();
    if (setting.swept().containsKey(GROWTH)) {
      scaling = scaling.withGrowthFactor(setting.get(GROWTH));
    }
    if (setting.swept().containsKey(TIGHTENING)) {
      scaling = scaling.withTighteningRatio(setting.get(TIGHTENING));
    }
    return scaling;
  }

  /** The loads at which a stage is full, a little past those, and between them. */
  private static List<Double> aroundEachBoundary(Setting setting) {
    long n = setting.n();
    Scaling scaling = scaling(setting);
    LongUnaryOperator bytes =
        keys -> ScalableBloomFilter.sizeInBytes(n, setting.p(), scaling, keys);
    long most = Math.min(USUAL_MAX_LOAD * n, ScalableBloomFilter.maxKeys(n, setting.p(), scaling));
    SortedSet<Long> counts = new TreeSet<>(List.of(Math.round(0.7 * (double) n), most));
    for (long full = n; full < most; ) {
      long withNextStage = bytes.applyAsLong(full + 1);
      long next =
          Sizing.smallest(full + 1, most, keys -> bytes.applyAsLong(keys + 1) > withNextStage);
      long past = Math.min(next, full + 1 + full / 10);
      counts.addAll(List.of(full, past));
      if (next > 2 * past) {
        counts.add(Math.round(Math.sqrt((double) past * (double) next)));
      }
      full = next;
    }
    return counts.stream().map(count -> (double) count / (double) n).toList();
  }
}
