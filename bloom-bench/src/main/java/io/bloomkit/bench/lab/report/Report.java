package io.bloomkit.bench.lab.report;

import static io.bloomkit.bench.lab.Numbers.brief;

import io.bloomkit.bench.lab.Experiment;
import io.bloomkit.bench.lab.Numbers;
import io.bloomkit.bench.lab.Results;
import io.bloomkit.bench.lab.Row;
import java.awt.Font;
import java.awt.font.FontRenderContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** Presents a run's results. */
public final class Report {
  /** The name of the table of all points. */
  public static final String CSV = "results.csv";

  /** The name of the page, which needs no other file. */
  public static final String PAGE = "report.html";

  private static final int MAX_POINTS_IN_SUMMARY = 40;
  private static final String STYLE =
      """
      body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff;
             max-width: 1480px; margin: 2em auto; padding: 0 1em }
      p { max-width: 50em }
      h2 { border-bottom: 1px solid #ccc; margin-top: 2em }
      nav a { margin-right: 1.2em; display: inline-block }
      figure { display: inline-block; vertical-align: top; width: 700px; max-width: 100%;
               margin: 0 20px 1.5em 0 }
      svg { width: 100%; height: auto }
      figcaption ul { margin: 0.3em 0; color: #a32000 }
      summary { cursor: pointer }
      .scroll { overflow-x: auto }
      table { border-collapse: collapse; font-size: 14px; white-space: nowrap }
      th, td { text-align: left; padding: 2px 18px 2px 0; border-bottom: 1px solid #e4e4e4 }
      """;

  private Report() {}

  /** Returns a text table: every point of a small run, or the verdicts of a large one. */
  public static String summary(Results results) {
    return summaryTable(results).text();
  }

  /**
   * Writes {@value #CSV}, {@value #PAGE} and each plot's SVG file into a folder, which is created
   * if need be. Files of the same names are replaced.
   */
  public static void write(Results results, Path folder) throws IOException {
    Files.createDirectories(folder);
    Csv.write(results, folder.resolve(CSV));
    requireFonts(folder);
    Document page = Jsoup.parse("<!doctype html><html lang=en><meta charset=utf-8>");
    page.outputSettings().prettyPrint(false);
    page.title("False-positive report");
    page.head().append("<meta name=viewport content='width=device-width, initial-scale=1'>");
    page.head().appendElement("style").appendChild(new DataNode(STYLE));
    Element body = page.body();
    body.appendElement("h1").text(page.title());
    body.appendElement("p").text(method(results));
    results.notes().forEach(note -> body.appendElement("p").text(note));
    Element contents = body.appendElement("nav");
    for (Experiment experiment : Experiment.values()) {
      if (!results.of(experiment).isEmpty()) {
        String heading = Figures.heading(experiment);
        contents.appendElement("a").attr("href", "#" + experiment).text(heading);
        body.appendElement("h2").id(experiment.toString()).text(heading);
        addSection(body, experiment, results.of(experiment), folder);
      }
    }
    contents.appendElement("a").attr("href", "#summary").text("Summary");
    body.appendElement("h2").id("summary").text("Summary");
    body.appendChild(summaryTable(results).html());
    Files.writeString(folder.resolve(PAGE), page.outerHtml());
  }

  private static void addSection(Element body, Experiment experiment, List<Row> rows, Path folder)
      throws IOException {
    int number = 0;
    for (Map.Entry<String, List<Row>> panel : Groups.of(rows, Figures::panel).entrySet()) {
      for (Figure figure : Figures.of(panel.getValue())) {
        String id = experiment + "-" + ++number;
        String svg = figure.plot().svg(id, figure.title(), panel.getKey());
        Files.writeString(folder.resolve(id + ".svg"), svg);
        Element element = body.appendElement("figure").append(svg);
        element.appendChild(figure.caption());
      }
    }
    Element details = body.appendElement("details");
    details.appendElement("summary").text("Every point as a table");
    details.appendChild(Table.points(rows).html());
  }

  private static Table summaryTable(Results results) {
    List<Row> rows = results.rows();
    return rows.size() <= MAX_POINTS_IN_SUMMARY ? Table.points(rows) : Table.overview(rows);
  }

  private static String method(Results results) {
    return """
    Seed %s. Each point is the mean of many independent filters, and its error bar includes the
    variation between them. The intervals are corrected for the number of points, %s, so that all
    are right together with %s%% confidence. A claim is violated if its interval rules it out or a
    key was lost. It holds if the interval rules out an error above %s%%, and is otherwise
    inconclusive. The violations under a plot are each subject's worst.
    """
        .formatted(
            results.seed(),
            results.rows().size(),
            Numbers.digits(100 * results.confidence(), 9),
            brief(100 * results.tolerance()));
  }

  /** Charts need no display, but they measure text, and slim containers come without fonts. */
  private static void requireFonts(Path folder) throws IOException {
    try {
      Font.decode(null).createGlyphVector(new FontRenderContext(null, false, false), "0");
    } catch (LinkageError | InternalError | RuntimeException e) {
      throw new IOException(
          "wrote %s, but plots need a font. Install fontconfig and one font, such as DejaVu."
              .formatted(folder.resolve(CSV)),
          e);
    }
  }
}
