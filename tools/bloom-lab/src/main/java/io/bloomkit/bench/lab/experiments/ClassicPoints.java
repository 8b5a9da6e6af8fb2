package io.bloomkit.bench.lab.experiments;

import static io.bloomkit.bench.lab.Parameter.BITS_PER_KEY;
import static io.bloomkit.bench.lab.Parameter.K;
import static io.bloomkit.bench.lab.Parameter.M;

import io.bloomkit.Shape;
import io.bloomkit.bench.lab.Claim;
import io.bloomkit.bench.lab.KeySource;
import io.bloomkit.bench.lab.LabFilter;
import io.bloomkit.bench.lab.Numbers;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Scheme;
import io.bloomkit.bench.lab.Setting;
import io.bloomkit.bench.lab.Subject;
import io.bloomkit.bench.lab.filters.DoubleHashing;
import io.bloomkit.bench.lab.filters.KitFilter;
import io.bloomkit.bench.lab.measure.Point;
import io.bloomkit.stats.Theory;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The classic experiment: filters of a given m and k, judged by their exact rate. */
final class ClassicPoints {
  private ClassicPoints() {}

  static Stream<Point> of(Grid start) {
    Choices choices = start.choices();
    Grid capacities = start.overCapacities(1, 10_000);
    Grid sizes =
        choices.has(M)
            ? capacities.overExactly(M, setting -> sizesInBits(choices, setting))
            : capacities.over(BITS_PER_KEY, 4, 8, 10, 12, 16);
    Grid grid = sizes.over(K, ClassicPoints::aroundTheBestK);
    return Stream.concat(
            Choices.or(choices.schemes(), List.of(Scheme.INDEPENDENT)).stream()
                .map(ClassicPoints::subject),
            choices.filters().stream().filter(Choices::readsSettings))
        .flatMap(subject -> grid.points(setting -> point(subject, setting, grid.source())));
  }

  private static Subject subject(Scheme scheme) {
    BiFunction<Setting, Long, LabFilter> maker =
        scheme == Scheme.INDEPENDENT
            ? (at, seed) -> KitFilter.classic(Shape.classic(at.n(), at.m(), at.k()), seed)
            : (at, seed) -> new DoubleHashing(at.m(), at.k(), scheme == Scheme.ENHANCED, seed);
    return new Subject(scheme.subject(), new Subject.BySetting(maker), Claim.AS_PREDICTED);
  }

  /** Sizes that were given in both ways share one axis. */
  private static List<Double> sizesInBits(Choices choices, Setting setting) {
    Stream<Double> converted =
        choices.values(BITS_PER_KEY).stream()
            .map(each -> (double) setting.with(BITS_PER_KEY, each).m());
    return Stream.concat(choices.values(M).stream(), converted).distinct().sorted().toList();
  }

  private static List<Double> aroundTheBestK(Setting setting) {
    int most = (int) Math.min(255, 2 + Math.round(1.3 * setting.k()));
    return IntStream.rangeClosed(1, most).asDoubleStream().boxed().toList();
  }

  private static Point point(Subject subject, Setting setting, KeySource source) {
    long m = setting.m();
    long n = setting.n();
    int k = setting.k();
    if (Theory.exactRate(m, n, k) < Parameter.MIN_RATE) {
      throw new IllegalArgumentException(
          "%s has a rate below %s, too low to measure. Lower m(), bitsPerKey() or k()."
              .formatted(setting.describe(), Numbers.brief(Parameter.MIN_RATE)));
    }
    return Point.filled(
        subject,
        setting
            .implying(M, (double) m)
            .implying(Parameter.P, Theory.textbookRate((double) m / (double) n, k)),
        source);
  }
}
