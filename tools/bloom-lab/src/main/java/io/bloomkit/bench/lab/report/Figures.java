package io.bloomkit.bench.lab.report;

import static io.bloomkit.bench.lab.Parameter.COUNTER;
import static io.bloomkit.bench.lab.Parameter.ILLEGAL_REMOVES;
import static io.bloomkit.bench.lab.Parameter.K;
import static io.bloomkit.bench.lab.Parameter.M;
import static io.bloomkit.bench.lab.Parameter.TURNOVER;

import io.bloomkit.bench.lab.Experiment;
import io.bloomkit.bench.lab.Numbers;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.Scheme;
import io.bloomkit.bench.lab.Setting;
import io.bloomkit.bench.lab.experiments.ExpiringPoints;
import io.bloomkit.stats.Theory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Chooses the quantities that each experiment plots. {@link Sweep} chooses the x axis. */
final class Figures {
  private static final Quantity RATE = Quantity.rate().withReference("requested", Figures::p);
  private static final Quantity PREDICTED_RATE = RATE.withModel("predicted", Row::predicted);
  private static final Quantity BITS =
      Quantity.log("bits per key", Row::bitsPerKey)
          .withReference("textbook", row -> Theory.textbookBits(p(row)));

  private Figures() {}

  static List<Figure> of(Experiment experiment, List<Row> rows) {
    Sweep sweep = Sweep.of(rows);
    return switch (experiment) {
      case REQUESTED -> requested(sweep);
      case LOAD -> List.of(load(sweep));
      case VARIATION -> variation(sweep);
      case CLASSIC -> classic(sweep, rows);
      case MEMORY -> List.of(memory(sweep));
      case COUNTING -> counting(rows);
      case SCALABLE -> scalable(sweep);
      case SPACE -> List.of(space(sweep));
      case EXPIRING -> expiring(sweep);
      case HASH -> List.of(hash(sweep));
    };
  }

  private static List<Figure> requested(Sweep sweep) {
    return List.of(
        new Figure(
                Experiment.REQUESTED.heading(),
                sweep,
                RATE,
                "A filter keeps its promise where it does not exceed the dashed line.")
            .withVerdicts(),
        new Figure(
            "Measured as a multiple of requested",
            sweep,
            Quantity.rateOver("measured / requested", Figures::p)
                .withReference("requested", row -> 1),
            "The same points, each divided by its requested rate, so that small gaps show."));
  }

  private static Figure load(Sweep sweep) {
    return new Figure(
            "Rate under load",
            sweep,
            PREDICTED_RATE,
            "Past a load of 1, a filter that claims a fixed size is judged by its prediction, and"
                + " any other by the requested rate.")
        .withVerdicts();
  }

  private static List<Figure> variation(Sweep sweep) {
    Quantity percentiles =
        Quantity.linear("rate of a single filter", row -> row.percentile(50))
            .withModel("95th percentile", row -> row.percentile(95))
            .withModel("5th percentile", row -> row.percentile(5));
    return List.of(
        new Figure(
                "Rates of single filters",
                sweep,
                percentiles.withReference("requested", Figures::p),
                "The mark is the median filter, and 90% of the filters lie between its two lines."
                    + " The promise is about their mean, so a single one may exceed it.")
            .withVerdicts(),
        new Figure(
            "How much filters differ",
            sweep,
            Quantity.linear(
                "standard deviation, % of the mean", row -> 100 * row.deviation() / row.rate()),
            "The standard deviation of the filters' rates, with the noise of counting taken out."
                + " It falls with the square root of n."));
  }

  private static List<Figure> classic(Sweep sweep, List<Row> rows) {
    String model = rows.stream().allMatch(Figures::isClassic) ? "exact" : "predicted";
    Quantity rate =
        Quantity.rate()
            .withModel(model, Row::predicted)
            .withModel("textbook, (1 - e^(-kn/m))^k", Figures::p);
    List<Figure> figures = new ArrayList<>();
    figures.add(
        new Figure(
                "Rate of the classic filter",
                sweep,
                rate,
                "The schemes are judged by the exact rate of k independent positions."
                    + (sweep.x() == K
                        ? " Too few tell keys apart badly, and too many fill the filter."
                        : ""))
            .withVerdicts()
            .ringing(row -> sweep.x() == K && isClassic(row) && hasBestK(row.setting())));
    figures.add(
        new Figure(
            "Measured as a multiple of the textbook",
            sweep,
            Quantity.rateOver("measured / textbook", Figures::p)
                .withModel(model, row -> row.predicted() / p(row))
                .withModel("textbook", row -> 1),
            "The textbook treats every filter as exactly as full as the average one, so it is too"
                + " low for small filters."));
    List<Row> best =
        Groups.of(rows, row -> size(row.setting())).values().stream()
            .map(
                own ->
                    Collections.min(
                        own,
                        Comparator.comparingDouble(
                            row -> isClassic(row) ? row.predicted() : row.rate())))
            .toList();
    Sweep sizes = Sweep.ignoring(K, best);
    if (best.size() < rows.size() && sizes.x() != null) {
      figures.add(
          new Figure(
              "Rate at the best k that was measured",
              sizes,
              rate,
              "In theory, every 4.8 further bits for each key divide the rate by ten."));
    }
    return figures;
  }

  private static boolean isClassic(Row row) {
    return Stream.of(Scheme.values())
        .anyMatch(each -> each.subject().equals(row.setting().subject()));
  }

  private static boolean hasBestK(Setting setting) {
    return setting.get(K) == Theory.bestK((long) setting.get(M), setting.n());
  }

  private static List<Object> size(Setting setting) {
    return List.of(setting.subject(), setting.keys(), setting.n(), setting.get(M));
  }

  private static Figure memory(Sweep sweep) {
    return new Figure(
            "Memory for each key",
            sweep,
            BITS.withReference("information bound", row -> Theory.informationBound(p(row))),
            "The memory that each filter takes when asked for a rate. The textbook filter needs"
                + " 1.44 log2(1/p) bits for each key, and no design can go below log2(1/p).")
        .withVerdicts();
  }

  /** A workload that was not measured has no panels, and so no plots. */
  private static List<Figure> counting(List<Row> rows) {
    Map<Parameter, List<Row>> workloads =
        Groups.of(
            rows,
            row ->
                Stream.of(ILLEGAL_REMOVES, COUNTER)
                    .filter(row.setting().swept()::containsKey)
                    .findFirst()
                    .orElse(TURNOVER));
    Sweep illegal = Sweep.of(workloads.getOrDefault(ILLEGAL_REMOVES, List.of()));
    Sweep churn = Sweep.ignoringSubject(workloads.getOrDefault(TURNOVER, List.of()));
    return List.of(
        new Figure(
            "Values of the counters",
            Sweep.ignoringSubject(workloads.getOrDefault(COUNTER, List.of())),
            Quantity.log(
                    "share of counters at j or more",
                    row -> row.counterShare() > 0 ? row.counterShare() : Double.NaN)
                .withReference("binomial", Row::binomialShare)
                .withReference("bound of Fan et al.", Row::overflowBound),
            "Both lines are for distinct keys. A value that no counter reached has no mark."),
        new Figure(
                "Rate under churn",
                churn,
                RATE,
                "Old keys are removed as new ones arrive, and 1% of the keys are put and removed"
                    + " with repeats. Saturated counters outlive such keys and raise the rate.")
            .withVerdicts(),
        new Figure(
            "Saturation under churn",
            churn,
            Quantity.linear("saturated counters in a filter", Row::saturatedCounters),
            "A counter that reaches 15 stays there, so that no member is lost."),
        new Figure(
                "False negatives from illegal removes",
                illegal,
                Quantity.linear("members lost, %", row -> 100 * row.lostShare()),
                "Removing an absent key that tests positive lowers the counters of members. This"
                    + " breaks the filter's contract on purpose, so violations are expected.")
            .withVerdicts(),
        new Figure(
            "What one wrong remove costs",
            illegal,
            Quantity.linear("members lost / accepted remove", Row::lostPerRemove)
                .withModel("k independent counters", Figures::countersAtOne),
            "A remove is accepted if its key tests positive. Each of its counters that stood at 1"
                + " loses a member. The line is for the first such remove."));
  }

  /** How many of k counters stand at 1, given that none stands at 0. */
  private static double countersAtOne(Row row) {
    Setting setting = row.setting();
    double mean = (double) row.members() * setting.k() / (double) setting.m();
    return setting.k() * mean / StrictMath.expm1(mean);
  }

  private static List<Figure> scalable(Sweep sweep) {
    return List.of(
        new Figure(
                "Rate of the scalable filter",
                sweep,
                PREDICTED_RATE,
                "Each stage adds to the rate as it fills, and the sum must stay under the"
                    + " requested rate. The prediction is the filter's own estimate.")
            .withVerdicts(),
        new Figure(
            "Memory of the scalable filter",
            sweep,
            BITS,
            "Memory for each key jumps when a stage is added, and falls as the stage fills. The"
                + " textbook filter knows the number of keys in advance."),
        new Figure(
            "Stages of the scalable filter",
            sweep,
            Quantity.linear("stages", Row::stages),
            "Looking up an absent key asks every stage."));
  }

  private static Figure space(Sweep sweep) {
    return new Figure(
        "Memory as a filter grows",
        sweep,
        Quantity.linear(
                "memory / the textbook's", row -> row.bitsPerKey() / Theory.textbookBits(p(row)))
            .withReference("textbook", row -> 1),
        "The textbook filter knows the number of keys in advance. These are planned sizes: no filter was built.");
  }

  private static List<Figure> expiring(Sweep sweep) {
    String stream =
        "Each window brings n new keys, except in the burst from time %s to %s. "
            .formatted(
                Numbers.brief(ExpiringPoints.BURST_START), Numbers.brief(ExpiringPoints.BURST_END));
    return List.of(
        new Figure(
                "Rate of the expiring filter",
                sweep,
                PREDICTED_RATE.fromZero(),
                stream + "The rate drops whenever a quarter of a window expires.")
            .withVerdicts(),
        new Figure(
            "Memory of the expiring filter",
            sweep,
            Quantity.log("bits / n", row -> row.bytes() * Byte.SIZE / (double) row.setting().n())
                .withReference("textbook, for n keys", row -> Theory.textbookBits(p(row))),
            stream + "A burst costs memory, which comes back when its keys expire."));
  }

  private static Figure hash(Sweep sweep) {
    return new Figure(
            Experiment.HASH.heading(),
            sweep,
            RATE,
            "The standard filter with each hash in place of its own. A hash that exceeds the"
                + " dashed line is bad for those keys.")
        .withVerdicts();
  }

  /** In the classic experiment, this is the textbook's rate. */
  private static double p(Row row) {
    return row.setting().p();
  }
}
