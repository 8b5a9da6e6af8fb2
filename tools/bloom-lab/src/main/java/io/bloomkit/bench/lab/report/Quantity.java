package io.bloomkit.bench.lab.report;

import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.report.Plot.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** What goes on the y axis of a plot: a mark for each row, and lines of theory. */
record Quantity(String label, boolean log, Function<Row, Mark> mark, List<Curve> curves) {
  /**
   * A broken line, mostly of theory.
   *
   * @param perSeries whether each series has its own, rather than each requested rate
   */
  record Curve(String name, boolean perSeries, ToDoubleFunction<Row> y) {}

  /** The measured rate with its interval. */
  static Quantity rate() {
    return rateOver("false-positive rate", row -> 1);
  }

  /** The measured rate with its interval, as a multiple of something. */
  static Quantity rateOver(String label, ToDoubleFunction<Row> unit) {
    return new Quantity(
        label,
        true,
        row -> {
          double one = unit.applyAsDouble(row);
          return new Mark(
              row.rate() / one, row.interval().low() / one, row.interval().high() / one);
        },
        List.of());
  }

  /** A figure with no interval, on a logarithmic axis. */
  static Quantity log(String label, ToDoubleFunction<Row> y) {
    return new Quantity(label, true, row -> Mark.at(y.applyAsDouble(row)), List.of());
  }

  /** A figure with no interval, on an axis that starts at zero. */
  static Quantity linear(String label, ToDoubleFunction<Row> y) {
    return log(label, y).fromZero();
  }

  /** Returns the same on an axis that starts at zero. */
  Quantity fromZero() {
    return new Quantity(label, false, mark, curves);
  }

  /** Adds a line for each series, in its colour. */
  Quantity withModel(String name, ToDoubleFunction<Row> y) {
    return with(new Curve(name, true, y));
  }

  /** Adds a black line that follows from the requested rate. */
  Quantity withReference(String name, ToDoubleFunction<Row> y) {
    return with(new Curve(name, false, y));
  }

  private Quantity with(Curve curve) {
    List<Curve> more = new ArrayList<>(curves);
    more.add(curve);
    return new Quantity(label, log, mark, more);
  }
}
