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
    assertEquals(12, page.select("figure").size());
    for (Element figure : page.select("figure")) {
      assertFalse(figure.select("svg path").isEmpty());
      assertTrue(figure.select("figcaption").get(0).ownText().endsWith("."));
      assertFalse(figure.outerHtml().contains("NaN"));
    }
    assertTrue(page.select("svg text").eachText().containsAll(List.of("best k = 6", "textbook")));
    assertEquals(List.of(), page.select("script, link, [src], [href]:not([href^=#])"));
    List<String> ids = page.select("clipPath").eachAttr("id");
    assertEquals(ids.size(), Set.copyOf(ids).size(), "plots would clip each other");

    List<CSVRecord> lines = csv();
    assertEquals(results.rows().size(), lines.size());
    for (int i = 0; i < lines.size(); i++) {
      Row row = results.rows().get(i);
      CSVRecord line = lines.get(i);
      assertEquals("7", line.get("seed"));
      assertEquals(row.hits(), Long.parseLong(line.get("hits")));
      assertEquals(row.probes(), Long.parseLong(line.get("probes")));
      assertEquals(row.falseNegatives(), Long.parseLong(line.get("false_negatives")));
      assertEquals(row.interval().low(), Double.parseDouble(line.get("low")), 1e-7);
      assertEquals(row.interval().high(), Double.parseDouble(line.get("high")), 1e-7);
      assertEquals(row.predicted(), Double.parseDouble(line.get("predicted")), 1e-7);
      assertEquals(row.verdict().toString(), line.get("verdict"));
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
        csv().stream().map(line -> line.get("subject")).toList());
    var svg =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(folder.resolve("requested-1.svg").toFile());
    assertTrue(svg.getDocumentElement().getTextContent().contains(markup));
  }

  private Document write(Results results) throws IOException {
    Report.write(results, folder);
    return Jsoup.parse(Files.readString(folder.resolve(Report.PAGE)));
  }

  private List<CSVRecord> csv() throws IOException {
    CSVFormat format = CSVFormat.RFC4180.builder().setHeader().get();
    try (CSVParser parser = CSVParser.parse(folder.resolve(Report.CSV), UTF_8, format)) {
      return parser.getRecords();
    }
  }
}
