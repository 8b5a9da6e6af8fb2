package io.bloomkit.bench.lab.report;

import io.bloomkit.bench.lab.Claim;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.experiments.ExpiringPoints;
import io.bloomkit.bench.lab.report.Quantity.Curve;
import io.bloomkit.stats.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jsoup.nodes.Element;

/**
 * One quantity of a sweep, as a plot with a caption for each of the sweep's panels.
 *
 * @param explanation what the plot shows, whatever was measured
 * @param judged whether the caption gives the verdicts
 * @param best the rows to ring as the best k
 */
record Figure(
    String title,
    Sweep sweep,
    Quantity y,
    String explanation,
    boolean judged,
    Predicate<Row> best) {

  Figure(String title, Sweep sweep, Quantity y, String explanation) {
    this(title, sweep, y, explanation, false, row -> false);
  }

  Figure withVerdicts() {
    return new Figure(title, sweep, y, explanation, true, best);
  }

  Figure ringing(Predicate<Row> rows) {
    return new Figure(title, sweep, y, explanation, judged, rows);
  }

  Plot plot(List<Row> panel) {
    Parameter parameter = sweep.x();
    List<String> names =
        List.copyOf(Groups.of(panel, row -> Sweep.subject(row.setting())).keySet());
    ToDoubleFunction<Row> x =
        parameter == null
            ? row -> names.indexOf(Sweep.subject(row.setting()))
            : row -> row.setting().get(parameter);
    Plot plot =
        new Plot(
            parameter == null
                ? Axes.names(names)
                : Axes.of(parameter, panel.stream().mapToDouble(x)),
            y.log() ? Axes.log(y.label()) : Axes.fromZero(y.label()));
    if (parameter == Parameter.TIME) {
      plot.shade("burst", ExpiringPoints.BURST_START, ExpiringPoints.BURST_END);
    }
    List<Curve> models = y.curves().stream().filter(Curve::perSeries).toList();
    Map<String, List<Row>> series = sweep.series(panel);
    List<String> order = new ArrayList<>(series.keySet());
    series.forEach(
        (name, rows) -> {
          // Beside a name, several series stand side by side.
          double shift =
              parameter == null ? 0.6 * ((order.indexOf(name) + 0.5) / order.size() - 0.5) : 0;
          ToDoubleFunction<Row> at = row -> x.applyAsDouble(row) + shift;
          plot.addSeries(name, models.isEmpty() && parameter != null);
          for (Row row : rows) {
            plot.addMark(at.applyAsDouble(row), y.mark().apply(row));
            if (best.test(row)) {
              plot.addRing("best k", at.applyAsDouble(row), row.predicted());
            }
          }
          models.forEach(curve -> plot.addModel(curve.name(), xy(rows, at, curve)));
        });
    for (Curve curve : y.curves()) {
      if (!curve.perSeries()) {
        Groups.of(panel, row -> parameter == Parameter.P ? 0 : row.setting().p())
            .values()
            .forEach(rows -> plot.addReference(curve.name(), xy(rows, x, curve)));
      }
    }
    return plot;
  }

  private static Map<Double, Double> xy(List<Row> rows, ToDoubleFunction<Row> x, Curve curve) {
    Map<Double, Double> points = new TreeMap<>();
    rows.forEach(row -> points.put(x.applyAsDouble(row), curve.y().applyAsDouble(row)));
    return points;
  }

  Element caption(List<Row> panel) {
    StringBuilder text = new StringBuilder(explanation);
    if (y.log() && panel.stream().anyMatch(row -> y.mark().apply(row).isUpperBound())) {
      text.append(" A hollow triangle is the upper bound of a point with no hits.");
    }
    List<Row> rows = judged ? panel : List.of();
    for (Map.Entry<Claim, List<Row>> claim : Groups.of(rows, Row::claim).entrySet()) {
      text.append(
          " Points where the claim \"%s\" holds: %s of %s."
              .formatted(
                  claim.getKey(),
                  Groups.with(Verdict.HOLDS, claim.getValue()).size(),
                  claim.getValue().size()));
    }
    Element caption = new Element("figcaption").text(text.toString());
    Element list = caption.appendElement("ul");
    Groups.of(Groups.with(Verdict.VIOLATED, rows), this::culprit)
        .forEach((name, own) -> list.appendElement("li").text(name + ": " + TextTable.worst(own)));
    return caption;
  }

  private String culprit(Row row) {
    boolean severalSources = sweep.seriesName(row).contains(row.setting().keys() + " keys");
    return row.setting().subject()
        + (severalSources ? " on " + row.setting().keys() + " keys" : "");
  }
}
