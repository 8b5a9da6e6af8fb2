package io.bloomkit.bench.lab.report;

import static io.bloomkit.bench.lab.Numbers.brief;
import static io.bloomkit.bench.lab.Numbers.count;

import io.bloomkit.bench.lab.Claim;
import io.bloomkit.bench.lab.Experiment;
import io.bloomkit.bench.lab.Row;
import io.bloomkit.stats.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jsoup.nodes.Element;

/** Cells for people to read, on a terminal or a page. The first line is the header. */
record TextTable(List<List<String>> lines) {
  private static final String NO_CLAIM = "none: sizes only";

  /** One line for each point. */
  static TextTable points(List<Row> rows) {
    return of(rows.stream().map(TextTable::point).toList());
  }

  /** One line for each claim of each subject of an experiment. */
  static TextTable overview(List<Row> rows) {
    Map<?, List<Row>> groups = Groups.of(rows, row -> List.of(subject(row), row.claim()));
    return of(groups.values().stream().map(TextTable::verdicts).toList());
  }

  /** Describes the worst of some violations. */
  static String worst(List<Row> violated) {
    Row row =
        Collections.max(
            violated,
            Comparator.comparingDouble(Row::lostShare).thenComparingDouble(TextTable::excess));
    String basis = row.claim() == Claim.AS_PREDICTED ? "predicted" : "requested";
    String fault =
        row.falseNegatives() > 0
            ? brief(100 * row.lostShare()) + "% of keys lost"
            : brief(excess(row)) + " times the " + basis + " rate";
    return fault + " at " + row.setting().describe();
  }

  /** The measured rate as a multiple of the claimed one. */
  private static double excess(Row row) {
    return row.rate() / (row.claim() == Claim.AS_PREDICTED ? row.predicted() : row.setting().p());
  }

  private static Map<String, String> point(Row row) {
    Experiment experiment = row.setting().experiment();
    Map<String, String> cells = subject(row);
    cells.put("point", row.setting().describe());
    cells.put("rate", row.hits() == 0 ? "no hits" : brief(row.rate()));
    cells.put("interval", range(row.interval().low(), row.interval().high()));
    cells.put("predicted", brief(row.predicted()));
    cells.put("textbook", experiment == Experiment.CLASSIC ? brief(row.setting().p()) : "");
    cells.put(
        "90% of filters",
        experiment == Experiment.VARIATION ? range(row.percentile(5), row.percentile(95)) : "");
    // A classic point names its own size, which memory rounds up to whole words.
    cells.put("bits per key", experiment == Experiment.CLASSIC ? "" : brief(row.bitsPerKey()));
    cells.put("counters from j", brief(row.counterShare()));
    cells.put("keys lost", lost(row));
    cells.put("lost per remove", brief(row.lostPerRemove()));
    cells.put("claim", row.claim().toString());
    cells.put("verdict", row.verdict().toString());
    if (row.trials() == 0) {
      List.of("rate", "interval", "keys lost", "verdict").forEach(name -> cells.put(name, ""));
      cells.put("claim", NO_CLAIM);
    }
    return cells;
  }

  private static String lost(Row row) {
    return row.falseNegatives() == 0
        ? "none"
        : "%s%% (%s in %s filters)"
            .formatted(
                brief(100 * row.lostShare()), count(row.falseNegatives()), count(row.filters()));
  }

  private static Map<String, String> verdicts(List<Row> group) {
    Map<String, String> cells = subject(group.get(0));
    List<Row> judged = group.stream().filter(row -> row.trials() > 0).toList();
    cells.put("claim", judged.isEmpty() ? NO_CLAIM : group.get(0).claim().toString());
    for (Verdict verdict : Verdict.values()) {
      cells.put(verdict.toString(), count(Groups.with(verdict, judged).size()));
    }
    List<Row> violated = Groups.with(Verdict.VIOLATED, group);
    cells.put("worst violation", violated.isEmpty() ? "" : worst(violated));
    return cells;
  }

  private static Map<String, String> subject(Row row) {
    Map<String, String> cells = new LinkedHashMap<>();
    cells.put("experiment", row.setting().experiment().toString());
    cells.put("subject", row.setting().subject());
    cells.put("keys", row.setting().keys());
    return cells;
  }

  private static String range(double low, double high) {
    return brief(low) + " to " + brief(high);
  }

  /** Leaves out the columns that are empty throughout. */
  private static TextTable of(List<Map<String, String>> records) {
    List<String> header =
        records.get(0).keySet().stream()
            .filter(name -> records.stream().anyMatch(cells -> !"".equals(cells.get(name))))
            .toList();
    List<List<String>> lines = new ArrayList<>(List.of(header));
    for (Map<String, String> cells : records) {
      lines.add(header.stream().map(name -> cells.getOrDefault(name, "")).toList());
    }
    return new TextTable(lines);
  }

  String text() {
    int[] widths = new int[lines.get(0).size()];
    for (List<String> line : lines) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], line.get(i).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      StringBuilder padded = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        padded.append(line.get(i)).append(" ".repeat(widths[i] + 2 - line.get(i).length()));
      }
      text.append(padded.toString().stripTrailing()).append(System.lineSeparator());
    }
    return text.toString();
  }

  Element html() {
    Element table = new Element("table");
    for (int i = 0; i < lines.size(); i++) {
      Element line = table.appendElement("tr");
      for (String cell : lines.get(i)) {
        line.appendElement(i == 0 ? "th" : "td").text(cell);
      }
    }
    return new Element("div").addClass("scroll").appendChild(table);
  }
}
