package io.bloomkit.bench.lab.report;

import static io.bloomkit.bench.lab.Numbers.brief;
import static io.bloomkit.bench.lab.Numbers.count;

import io.bloomkit.bench.lab.Experiment;
import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.Setting;
import io.bloomkit.bench.lab.Theory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jfree.chart.axis.ValueAxis;

/** Chooses each experiment's plots. */
final class Figures {
  private static final String REQUESTED = "requested rate";
  private static final String FORMULA = "(1 - e^(-kn/m))^k";

  private Figures() {}

  static String heading(Experiment experiment) {
    return switch (experiment) {
      case REQUESTED -> "Measured against requested rate";
      case LOAD -> "Rate against load";
      case CLASSIC -> "The classic filter";
      case MEMORY -> "Memory against rate";
      case COUNTING -> "The counting filter under removes";
      case SCALABLE -> "The scalable filter across its stages";
      case HASH -> "Hash quality";
    };
  }

  /** Names what the points of one plot have in common. */
  static String panel(Row row) {
    Setting setting = row.setting();
    String n = "n = " + count(setting.n());
    String p = ", p = " + brief(setting.p());
    String keys = ", " + setting.keys() + " keys";
    return switch (setting.experiment()) {
      case REQUESTED, CLASSIC, MEMORY -> n + keys;
      case LOAD, COUNTING, SCALABLE -> n + p + keys;
      case HASH -> n + p;
    };
  }

  /** Returns the figures of one panel. */
  static List<Figure> of(List<Row> rows) {
    return switch (rows.get(0).setting().experiment()) {
      case REQUESTED -> requested(rows);
      case LOAD -> List.of(pastCapacity(rows));
      case CLASSIC -> List.of(byK(rows), byBitsPerKey(rows));
      case MEMORY -> List.of(memory(rows));
      case COUNTING -> counting(rows);
      case SCALABLE -> scalable(rows);
      case HASH -> List.of(hash(rows));
    };
  }

  private static List<Figure> requested(List<Row> rows) {
    Plot rates = ratePlot(Axes.log(REQUESTED));
    Plot ratios = new Plot(Axes.log(REQUESTED), Axes.log("measured / requested"));
    Groups.bySubject(rows)
        .forEach(
            (name, own) -> {
              rates.rates(name, own, Figures::p);
              ratios.rates(name, own, Figures::p, Figures::p);
            });
    return List.of(
        new Figure(
            heading(Experiment.REQUESTED),
            rates.reference("as requested", p -> p),
            "A filter keeps its promise where it lies on or below the dashed line.",
            rows),
        new Figure(
            "Measured as a multiple of requested",
            ratios.reference("as requested", p -> 1),
            "The same points, each divided by its requested rate, so that small gaps show.",
            List.of()));
  }

  private static Figure pastCapacity(List<Row> rows) {
    return new Figure(
        heading(Experiment.LOAD),
        rateByLoad(rows, "keys held / capacity"),
        "Past a load of 1, a filter of fixed size is judged by its prediction (dashed, in its"
            + " colour), and one that grows by the requested rate.",
        rows);
  }

  private static Plot rateByLoad(List<Row> rows, String label) {
    Plot plot = ratePlot(Axes.log(label)).unjoined();
    Groups.bySubject(rows)
        .forEach(
            (name, own) -> plot.rates(name, own, Figures::load).predictions(own, Figures::load));
    return withRequested(plot, rows);
  }

  private static Figure byK(List<Row> rows) {
    Plot plot = ratePlot(Axes.whole("k, the bits set by each key")).unjoined();
    ToDoubleFunction<Row> k = row -> row.setting().k();
    // Sizes with a single k belong to the other plot, unless there are no others.
    List<Row> swept =
        bySize(rows).values().stream().filter(own -> own.size() > 1).flatMap(List::stream).toList();
    List<Row> shown = swept.isEmpty() ? rows : swept;
    for (List<Row> own : bySize(shown).values()) {
      double bits = bitsPerKey(own.get(0));
      int best = Theory.bestK(bits);
      plot.rates("m/n = " + brief(bits), own, k).predictions(own, k);
      if (own.stream().anyMatch(row -> row.setting().k() == best)) {
        plot.mark("best k = " + best, best, Theory.classicRate(bits, best));
      }
    }
    return new Figure(
        "Rate against k",
        plot,
        "Too few positions tell keys apart badly, and too many fill the filter."
            + " Across a range of k, the dashed lines are "
            + FORMULA
            + ", and an arrow marks the best k if it was run.",
        shown);
  }

  private static Figure byBitsPerKey(List<Row> rows) {
    List<Row> best =
        bySize(rows).values().stream()
            .map(own -> Collections.min(own, Comparator.comparingDouble(Row::predicted)))
            .toList();
    Plot plot = ratePlot(Axes.linear("m/n, the bits for each key")).unjoined();
    plot.rates("measured", best, Figures::bitsPerKey);
    if (best.stream().anyMatch(row -> row.setting().k() != Theory.bestK(bitsPerKey(row)))) {
      plot.predictions(best, Figures::bitsPerKey);
    }
    return new Figure(
        "Rate against bits per key",
        plot.reference(
            FORMULA + " at the best k", bits -> Theory.classicRate(bits, Theory.bestK(bits))),
        "Each size is shown at the best k that was run. In theory, every 4.8 further bits for each"
            + " key divide the rate by ten.",
        best);
  }

  private static Figure memory(List<Row> rows) {
    Plot plot = new Plot(Axes.log(REQUESTED), Axes.log("bits per key"));
    Groups.bySubject(rows)
        .forEach((name, own) -> plot.values(name, own, Figures::p, Row::bitsPerKey));
    return new Figure(
        heading(Experiment.MEMORY),
        plot.reference("textbook", Theory::textbookBits)
            .reference("information bound", Theory::informationBound),
        "The memory that each filter takes when asked for a rate. The textbook filter needs 1.44"
            + " log2(1/p) bits for each key, and no design can go below log2(1/p).",
        rows);
  }

  private static List<Figure> counting(List<Row> rows) {
    List<Row> legal = rows.stream().filter(row -> row.setting().illegalRemoves() == 0).toList();
    List<Row> illegal = rows.stream().filter(row -> row.setting().illegalRemoves() > 0).toList();
    String label = "times that all keys were replaced";
    ToDoubleFunction<Row> turnover = row -> row.setting().turnover();
    Plot rates = ratePlot(Axes.whole(label));
    Plot saturation = new Plot(Axes.whole(label), Axes.linear("saturated counters in a filter"));
    Groups.bySubject(legal)
        .forEach(
            (name, own) -> {
              rates.rates(name, own, turnover);
              saturation.values(name, own, turnover, Row::saturatedCounters);
            });
    Plot lost =
        new Plot(Axes.whole("removes of absent keys / n"), Axes.linear("members lost, %"))
            .values(
                "false negatives",
                illegal,
                row -> row.setting().illegalRemoves(),
                row -> 100 * row.lostShare());
    return List.of(
        new Figure(
            "Rate under churn",
            withRequested(rates, rows),
            "Old keys are removed as new ones arrive. A key that is put 15 times saturates its"
                + " counters, which then outlive it and raise the rate.",
            legal),
        new Figure(
            "Saturation under churn",
            saturation,
            "A counter that reaches 15 stays there, so that no member is lost.",
            List.of()),
        new Figure(
            "False negatives from illegal removes",
            lost,
            "Removing an absent key that tests positive lowers the counters of members. This breaks"
                + " the filter's contract on purpose, so violations are expected.",
            illegal));
  }

  private static List<Figure> scalable(List<Row> rows) {
    String label = "keys held / initial capacity";
    Plot memory =
        new Plot(Axes.log(label), Axes.log("bits per key"))
            .values("scalable", rows, Figures::load, Row::bitsPerKey)
            .reference("textbook, count known", load -> Theory.textbookBits(p(rows.get(0))));
    for (int i = 1; i < rows.size(); i++) {
      Row row = rows.get(i);
      if (Math.round(row.stages()) > Math.round(rows.get(i - 1).stages())) {
        memory.mark("stage " + Math.round(row.stages()), row.setting().load(), row.bitsPerKey());
      }
    }
    return List.of(
        new Figure(
            "Rate across stages",
            rateByLoad(rows, label),
            "Each stage adds to the rate as it fills, and the sum must stay under the requested"
                + " rate. The coloured dashes are the filter's own estimate.",
            rows),
        new Figure(
            "Memory across stages",
            memory,
            "Memory for each key jumps when a stage is added, and falls as the stage fills.",
            List.of()));
  }

  private static Figure hash(List<Row> rows) {
    List<String> names = new ArrayList<>(Groups.bySubject(rows).keySet());
    Map<String, List<Row>> bySource = Groups.of(rows, row -> row.setting().keys());
    Plot plot = ratePlot(Axes.names("hash function", names)).unjoined();
    int index = 0;
    for (Map.Entry<String, List<Row>> source : bySource.entrySet()) {
      double beside = 0.6 * ((index++ + 0.5) / bySource.size() - 0.5);
      plot.rates(
          source.getKey() + " keys",
          source.getValue(),
          row -> names.indexOf(row.setting().subject()) + beside);
    }
    return new Figure(
        heading(Experiment.HASH),
        withRequested(plot, rows),
        "The standard filter with each hash in place of its own. A hash above the dashed line is"
            + " bad for those keys.",
        rows);
  }

  private static Plot ratePlot(ValueAxis x) {
    return new Plot(x, Axes.log("measured false-positive rate"));
  }

  private static Plot withRequested(Plot plot, List<Row> rows) {
    return plot.reference(REQUESTED, x -> p(rows.get(0)));
  }

  private static Map<Long, List<Row>> bySize(List<Row> rows) {
    return Groups.of(rows, row -> row.setting().m());
  }

  private static double p(Row row) {
    return row.setting().p();
  }

  private static double load(Row row) {
    return row.setting().load();
  }

  private static double bitsPerKey(Row row) {
    return (double) row.setting().m() / (double) row.setting().n();
  }
}
