package io.bloomkit.bench.lab.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.bench.lab.Experiment;
import io.bloomkit.bench.lab.KeySource;
import io.bloomkit.bench.lab.Lab;
import io.bloomkit.bench.lab.Results;
import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.Subject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @TempDir Path folder;

  private static Lab coarse() {
    return new Lab().keys(KeySource.SEQUENTIAL).n(200).p(0.1).precision(0.5).tolerance(2);
  }

  @Test
  void write_givesEveryExperimentCaptionedPlots_andEveryPointALine() throws IOException {
    Results results = coarse().bitsPerKey(4, 8).load(1, 3).seed(7).run();
    Document page = write(results);

    assertEquals(Experiment.values().length + 1, page.select("h2").size());
    assertEquals(20, page.select("figure").size());
    for (Element figure : page.select("figure")) {
      assertFalse(figure.select("svg path").isEmpty());
      assertTrue(figure.select("figcaption").get(0).ownText().endsWith("."));
      assertFalse(figure.outerHtml().contains("NaN"));
    }
    assertTrue(page.select("svg text").eachText().containsAll(List.of("best k", "textbook")));
    assertEquals(List.of(), page.select("script, link, [src], [href]:not([href^=#])"));
    List<String> ids = page.select("clipPath").eachAttr("id");
    assertEquals(ids.size(), Set.copyOf(ids).size(), "plots would clip each other");

    List<CSVRecord> lines = csv(Report.CSV);
    assertEquals(results.rows().size(), lines.size());
    for (int i = 0; i < lines.size(); i++) {
      Row row = results.rows().get(i);
      CSVRecord line = lines.get(i);
      assertEquals("7", line.get("seed"));
      assertEquals(row.hits(), Long.parseLong(line.get("hits")));
      assertEquals(row.trials(), Long.parseLong(line.get("probes")));
      assertEquals(row.falseNegatives(), Long.parseLong(line.get("false_negatives")));
      if (row.trials() == 0) {
        assertEquals("", line.get("rate") + line.get("verdict"));
        continue;
      }
      assertEquals(row.interval().low(), Double.parseDouble(line.get("low")), 1e-7);
      assertEquals(row.interval().high(), Double.parseDouble(line.get("high")), 1e-7);
      assertEquals(row.predicted(), Double.parseDouble(line.get("predicted")), 1e-7);
      assertEquals(row.verdict().toString(), line.get("verdict"));
      assertEquals(Double.isNaN(row.stages()), line.get("stages").isEmpty());
      assertEquals(
          Set.of("classic", "counting").contains(line.get("experiment")), !line.get("k").isEmpty());
    }
    for (Element table : page.select("table")) {
      assertTrue(table.select("th").eachText().contains("claim"));
    }
    assertTrue(page.select("td").text().matches("(?s).*[\\d.]+% \\([\\d,]+ in \\d+ filters\\).*"));
  }

  @Test
  void resultsCsv_startsWithTheColumnsOfTheFirstRelease() throws IOException {
    write(requested().run());
    String released =
        "experiment,subject,keys,n,p,m,k,load,turnover,illegal_removes,seed,filters,members,probes,"
            + "hits,false_negatives,rate,low,high,alpha,predicted,bytes,bits_per_key,"
            + "saturated_counters,stages,claim,tolerance,verdict,";
    List<String> lines = Files.readAllLines(folder.resolve(Report.CSV));
    assertTrue(lines.get(0).startsWith(released), lines.get(0));
    assertTrue(lines.get(1).startsWith("requested,standard,sequential,200,0.1,,,1,0,0,0,"));
    assertEquals("", csv(Report.CSV).get(0).get("stages"));
  }

  @Test
  void filtersCsv_hasEveryFilter_andGivesTheQuantiles() throws IOException {
    write(requested().precision(0.05).run());
    CSVRecord point = csv(Report.CSV).get(0);
    List<CSVRecord> filters = csv(Report.FILTERS_CSV);
    assertEquals(point.get("filters"), Integer.toString(filters.size()));
    assertEquals(
        Long.parseLong(point.get("hits")),
        filters.stream().mapToLong(line -> Long.parseLong(line.get("hits"))).sum());
    double[] rates =
        filters.stream()
            .mapToDouble(line -> Double.parseDouble(line.get("rate")))
            .sorted()
            .toArray();
    for (int percent : new int[] {5, 25, 50, 75, 95}) {
      assertEquals(
          rates[(rates.length * percent + 99) / 100 - 1],
          Double.parseDouble(point.get("q" + percent)));
    }
  }

  @Test
  void sweptParameter_goesOnTheXAxis() throws IOException {
    Document page = write(requested().n(100, 200, 300, 400, 500, 600, 700, 800).p(0.1, 0.2).run());
    assertEquals(2, page.select("figure").size());
    assertTrue(labels(page).containsAll(List.of("n, the capacity", "p = 0.1", "p = 0.2")));
  }

  @Test
  void moreSeriesThanColours_getAPlotForEachValue() throws IOException {
    Lab lab = requested().filters(Subject.STANDARD, Subject.COUNTING, Subject.CLASSIC);
    Document page = write(lab.n(100, 200, 300).p(0.1, 0.2, 0.3, 0.4).run());
    assertEquals(2 * 3, page.select("figure").size());
    assertTrue(labels(page).containsAll(List.of("requested rate", "n = 300, sequential keys")));
  }

  @Test
  void classic_ringsTheExactBestK_andDrawsTheoryForASinglePoint() throws IOException {
    Lab lab = coarse().experiments(Experiment.CLASSIC).p().m(16).n(1);
    assertTrue(labels(write(lab.k(7, 8).run())).contains("best k"));
    assertFalse(labels(write(lab.k(10, 11).run())).contains("best k"));
    Element single = write(lab.k(3).run()).select("svg").get(0);
    List<String> dashes =
        single.select("path[clip-path*=clipPath2][fill=none]").stream()
            .map(line -> line.closest("[stroke-dasharray]").attr("stroke-dasharray"))
            .filter(pattern -> !pattern.equals("none"))
            .toList();
    assertEquals(2, dashes.size(), "the exact rate and the textbook's");
  }

  @Test
  void write_intoAUsedFolder_deletesOnlyTheOldPlots() throws IOException {
    write(requested().run());
    Files.copy(folder.resolve("requested-1.svg"), folder.resolve("requested-2024.svg"));
    Files.writeString(folder.resolve("load-1.svg"), "<svg/>");
    write(requested().experiments(Experiment.MEMORY).run());
    try (Stream<Path> files = Files.list(folder)) {
      assertEquals(
          List.of("load-1.svg", "memory-1.svg", "requested-2024.svg"),
          files
              .map(file -> file.getFileName().toString())
              .filter(name -> name.endsWith(".svg"))
              .sorted()
              .toList());
    }
  }

  @Test
  void write_pointWithNoHits_isPlottedAsAnUpperBound() throws IOException {
    Subject roomy =
        new Subject("roomy", (n, p, seed) -> Subject.STANDARD.factory().create(n, 1e-12, seed));
    Document page = write(coarse().experiments(Experiment.REQUESTED).filters(roomy).run());
    assertTrue(page.select("figcaption").text().contains("upper bound"));
    assertTrue(page.select("td").eachText().contains("no hits"));
  }

  @Test
  void write_labelsStayText() throws Exception {
    String markup = "</svg><script>alert(1)</script> & \"ë\"";
    Subject[] subjects =
        Stream.of(markup, "=1+1", " @SUM(A1)", "a;-1", "bell\u0007")
            .map(name -> new Subject(name, Subject.STANDARD.factory()))
            .toArray(Subject[]::new);
    Document page = write(coarse().experiments(Experiment.REQUESTED).filters(subjects).run());

    assertEquals(List.of(), page.select("script"));
    assertTrue(page.select("svg text").eachText().contains(markup));
    assertTrue(page.select("td").eachText().contains(markup));
    assertEquals(
        List.of(markup, "'=1+1", "' @SUM(A1)", "a;'-1", "bell\u0007"),
        csv(Report.CSV).stream().map(line -> line.get("subject")).toList());
    var svg =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(folder.resolve("requested-1.svg").toFile());
    assertTrue(svg.getDocumentElement().getTextContent().contains(markup));
  }

  private static Lab requested() {
    return coarse().experiments(Experiment.REQUESTED).filters(Subject.STANDARD);
  }

  private static List<String> labels(Document page) {
    return page.select("svg text").eachText();
  }

  private Document write(Results results) throws IOException {
    Report.write(results, folder);
    return Jsoup.parse(Files.readString(folder.resolve(Report.PAGE)));
  }

  private List<CSVRecord> csv(String name) throws IOException {
    CSVFormat format = CSVFormat.RFC4180.builder().setHeader().get();
    try (CSVParser parser = CSVParser.parse(folder.resolve(name), UTF_8, format)) {
      return parser.getRecords();
    }
  }
}
