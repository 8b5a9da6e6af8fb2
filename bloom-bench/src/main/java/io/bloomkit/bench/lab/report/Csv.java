package io.bloomkit.bench.lab.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.bench.lab.Numbers;
import io.bloomkit.bench.lab.Results;
import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Writes one line for each point. */
final class Csv {
  private static final int DIGITS = 7;

  /** A spreadsheet may split at semicolons and tabs too, so a cell can also start after one. */
  private static final Pattern FORMULA_START =
      Pattern.compile("(^|[;\\t\\r\\n])(?=[\\s\"]*[=+@-])");

  private Csv() {}

  static void write(Results results, Path file) throws IOException {
    try (CSVPrinter out = CSVFormat.RFC4180.print(file, UTF_8)) {
      out.printRecord(cells(results, results.rows().get(0)).keySet());
      for (Row row : results.rows()) {
        out.printRecord(cells(results, row).values());
      }
    }
  }

  private static Map<String, Object> cells(Results results, Row row) {
    Setting setting = row.setting();
    Map<String, Object> cells = new LinkedHashMap<>();
    cells.put("experiment", setting.experiment());
    cells.put("subject", text(setting.subject()));
    cells.put("keys", text(setting.keys()));
    cells.put("n", setting.n());
    cells.put("p", number(setting.p()));
    cells.put("m", setting.m() > 0 ? setting.m() : "");
    cells.put("k", setting.k() > 0 ? setting.k() : "");
    cells.put("load", number(setting.load()));
    cells.put("turnover", setting.turnover());
    cells.put("illegal_removes", setting.illegalRemoves());
    cells.put("seed", results.seed());
    cells.put("filters", row.filters());
    cells.put("members", setting.members());
    cells.put("probes", row.probes());
    cells.put("hits", row.hits());
    cells.put("false_negatives", row.falseNegatives());
    cells.put("rate", number(row.rate()));
    cells.put("low", number(row.interval().low()));
    cells.put("high", number(row.interval().high()));
    cells.put("alpha", number(results.alpha()));
    cells.put("predicted", number(row.predicted()));
    cells.put("bytes", Numbers.digits(row.bytes(), 12));
    cells.put("bits_per_key", number(row.bitsPerKey()));
    cells.put("saturated_counters", number(row.saturatedCounters()));
    cells.put("stages", number(row.stages()));
    cells.put("claim", row.claim());
    cells.put("tolerance", number(results.tolerance()));
    cells.put("verdict", row.verdict());
    return cells;
  }

  private static String number(double value) {
    return Numbers.digits(value, DIGITS);
  }

  /** An apostrophe keeps a spreadsheet from running a label as a formula. */
  private static String text(String label) {
    return FORMULA_START.matcher(label).replaceAll("$1'");
  }
}
