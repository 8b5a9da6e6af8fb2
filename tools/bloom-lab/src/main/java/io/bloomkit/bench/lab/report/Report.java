package io.bloomkit.bench.lab.report;

import static io.bloomkit.bench.lab.Numbers.brief;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bloomkit.bench.lab.Experiment;
import io.bloomkit.bench.lab.Numbers;
import io.bloomkit.bench.lab.Results;
import io.bloomkit.bench.lab.Row;
import java.awt.Font;
import java.awt.font.FontRenderContext;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jsoup.Jsoup;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** Presents the lab's results. */
public final class Report {
  /** The name of the table of all points. */
  public static final String CSV = "results.csv";

  /** The name of the table of all single filters. */
  public static final String FILTERS_CSV = "filters.csv";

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
      table { border-collapse: collapse; font-size: 14px }
      th, td { text-align: left; padding: 2px 12px 2px 0; border-bottom: 1px solid #e4e4e4 }
      """;

  private Report() {}

  /** Returns a text table: every point if there are few, and otherwise the verdicts. */
  public static String summary(Results results) {
    return summaryTable(results).text();
  }

  /**
   * Writes {@value #CSV}, {@value #FILTERS_CSV}, {@value #PAGE} and each plot's SVG file into a
   * folder, which is created if need be. Files of the same names are replaced, and the plots of an
   * earlier report are deleted.
   */
  public static void write(Results results, Path folder) throws IOException {
    Files.createDirectories(folder);
    deleteOldPlots(folder);
    Csv.writePoints(results, folder.resolve(CSV));
    Csv.writeFilters(results, folder.resolve(FILTERS_CSV));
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
        String heading = experiment.heading();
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
    for (Map.Entry<Sweep, List<Figure>> figures :
        Groups.of(Figures.of(experiment, rows), Figure::sweep).entrySet()) {
      for (Map.Entry<String, List<Row>> panel : figures.getKey().panels().entrySet()) {
        for (Figure figure : figures.getValue()) {
          String id = experiment + "-" + ++number;
          String svg = figure.plot(panel.getValue()).svg(id, figure.title(), panel.getKey());
          Files.writeString(folder.resolve(id + ".svg"), svg);
          body.appendElement("figure").append(svg).appendChild(figure.caption(panel.getValue()));
        }
      }
    }
    Element details = body.appendElement("details");
    details.appendElement("summary").text("Every point as a table");
    details.appendChild(TextTable.points(rows).html());
  }

  /** A plot of ours carries its own file's name, so one that was renamed or is not ours stays. */
  private static void deleteOldPlots(Path folder) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*-[0-9]*.svg")) {
      for (Path file : files) {
        String id = String.valueOf(file.getFileName()).replace(".svg", "");
        if (Files.isRegularFile(file) && Svg.hasId(Files.readString(file, ISO_8859_1), id)) {
          Files.delete(file);
        }
      }
    }
  }

  private static TextTable summaryTable(Results results) {
    List<Row> rows = results.rows();
    return rows.size() <= MAX_POINTS_IN_SUMMARY ? TextTable.points(rows) : TextTable.overview(rows);
  }

  private static String method(Results results) {
    return """
    bloom-lab %s, seed %s. Each point is the mean of many independent filters, and its error bar includes the
    variation between them. The intervals are corrected for the number of points, %s, so that all
    are right together with %s%% confidence. A claim is violated if its interval rules it out or a
    key was lost. It holds if the interval rules out an error above %s%%, and is otherwise
    inconclusive. The violations under a plot are each subject's worst.
    """
        .formatted(
            Objects.requireNonNullElse(
                Report.class.getPackage().getImplementationVersion(), "(unpackaged)"),
            results.seed(),
            results.rows().stream().filter(row -> row.trials() > 0).count(),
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
