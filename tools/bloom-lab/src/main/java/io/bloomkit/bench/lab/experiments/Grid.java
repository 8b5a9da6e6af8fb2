package io.bloomkit.bench.lab.experiments;

import io.bloomkit.bench.lab.KeySource;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Setting;
import io.bloomkit.bench.lab.measure.Point;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Every combination of some parameters' values, for one experiment and one key source. */
record Grid(Choices choices, KeySource source, List<Setting> settings) {
  private static final int MAX_POINTS = 10_000;

  /**
   * Combines each setting with the user's values of a parameter, or else with the usual ones. With
   * neither, the parameter is left out.
   */
  Grid over(Parameter parameter, double... usual) {
    List<Double> values = DoubleStream.of(usual).boxed().toList();
    return values.isEmpty() && !choices.has(parameter) ? this : over(parameter, any -> values);
  }

  /** The same, where the usual values depend on the parameters before this one. */
  Grid over(Parameter parameter, Function<Setting, List<Double>> usual) {
    return overExactly(
        parameter,
        setting -> choices.has(parameter) ? choices.values(parameter) : usual.apply(setting));
  }

  Grid overExactly(Parameter parameter, Function<Setting, List<Double>> values) {
    List<Setting> combined = new ArrayList<>();
    for (Setting setting : settings) {
      values.apply(setting).forEach(value -> combined.add(setting.with(parameter, value)));
      refuseTooMany(combined.size());
    }
    return new Grid(choices, source, combined);
  }

  /**
   * Sweeps n. The usual values shrink until half of a small key file is left for trials.
   *
   * @param keysPerCapacity the most keys that a point puts or removes, as a multiple of n
   */
  Grid overCapacities(double keysPerCapacity, double... usual) {
    double most = Math.max(1, Math.floor((double) source.size() / 2 / keysPerCapacity));
    return over(
        Parameter.N, DoubleStream.of(usual).map(n -> Math.min(n, most)).distinct().toArray());
  }

  /** Returns the largest value that a parameter will take. */
  double most(Parameter parameter, double... usual) {
    return choices.has(parameter)
        ? Collections.max(choices.values(parameter))
        : DoubleStream.of(usual).max().orElseThrow();
  }

  Stream<Point> points(Function<Setting, Point> point) {
    return settings.stream().map(point);
  }

  static void refuseTooMany(int points) {
    if (points > MAX_POINTS) {
      throw new IllegalArgumentException(
          "the options make more than " + MAX_POINTS + " points. Shorten their lists.");
    }
  }
}
