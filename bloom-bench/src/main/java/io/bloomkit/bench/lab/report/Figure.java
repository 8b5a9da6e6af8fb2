package io.bloomkit.bench.lab.report;

import io.bloomkit.bench.lab.Experiment;
import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.Setting;
import io.bloomkit.stats.Verdict;
import java.util.List;
import org.jsoup.nodes.Element;

/**
 * A plot and its words.
 *
 * @param explanation what the plot shows, whatever was measured
 * @param judged the points whose verdicts the caption gives
 */
record Figure(String title, Plot plot, String explanation, List<Row> judged) {
  Element caption() {
    StringBuilder text = new StringBuilder(explanation);
    if (judged.stream().anyMatch(row -> row.hits() == 0)) {
      text.append(" A hollow triangle is the upper bound of a point with no hits.");
    }
    if (!judged.isEmpty()) {
      int holding = Groups.with(Verdict.HOLDS, judged).size();
      text.append(" Points that hold: %s of %s.".formatted(holding, judged.size()));
    }
    Element caption = new Element("figcaption").text(text.toString());
    Element violations = caption.appendElement("ul");
    Groups.of(Groups.with(Verdict.VIOLATED, judged), row -> culprit(row.setting()))
        .forEach(
            (name, rows) -> violations.appendElement("li").text(name + ": " + Table.worst(rows)));
    return caption;
  }

  private static String culprit(Setting setting) {
    return setting.subject()
        + (setting.experiment() == Experiment.HASH ? " on " + setting.keys() + " keys" : "");
  }
}
