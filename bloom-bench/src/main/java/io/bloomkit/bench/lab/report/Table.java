package io.bloomkit.bench.lab.report;

import static io.bloomkit.bench.lab.Numbers.brief;
import static io.bloomkit.bench.lab.Numbers.count;

import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.Setting;
import io.bloomkit.stats.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jsoup.nodes.Element;

/** Cells for people to read, on a terminal or a page. The first line is the header. */
record Table(List<List<String>> lines) {
  /** One line for each point. */
  static Table points(List<Row> rows) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(header("point", "rate", "interval", "predicted", "lost keys", "verdict"));
    for (Row row : rows) {
      lines.add(
          line(
              row.setting(),
              row.setting().describe(),
              row.hits() == 0 ? "no hits" : brief(row.rate()),
              brief(row.interval().low()) + " to " + brief(row.interval().high()),
              brief(row.predicted()),
              count(row.falseNegatives()),
              row.verdict().toString()));
    }
    return new Table(lines);
  }

  /** One line for each subject of an experiment. */
  static Table overview(List<Row> rows) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(header("holds", "violated", "inconclusive", "worst violation"));
    for (List<Row> group : Groups.of(rows, row -> line(row.setting())).values()) {
      List<Row> violated = Groups.with(Verdict.VIOLATED, group);
      lines.add(
          line(
              group.get(0).setting(),
              count(Groups.with(Verdict.HOLDS, group).size()),
              count(violated.size()),
              count(Groups.with(Verdict.INCONCLUSIVE, group).size()),
              violated.isEmpty() ? "" : worst(violated)));
    }
    return new Table(lines);
  }

  /** Describes the worst of some violations. */
  static String worst(List<Row> violated) {
    Row row =
        Collections.max(
            violated, Comparator.comparingDouble(Row::lostShare).thenComparingDouble(Row::excess));
    String fault =
        row.falseNegatives() > 0
            ? brief(100 * row.lostShare()) + "% of keys lost"
            : brief(row.excess()) + " times the " + row.claim().basis() + " rate";
    return fault + " at " + row.setting().describe();
  }

  private static List<String> header(String... rest) {
    return join(List.of("experiment", "subject", "keys"), rest);
  }

  private static List<String> line(Setting setting, String... rest) {
    return join(List.of(setting.experiment().toString(), setting.subject(), setting.keys()), rest);
  }

  private static List<String> join(List<String> first, String... rest) {
    List<String> cells = new ArrayList<>(first);
    cells.addAll(List.of(rest));
    return cells;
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
