package io.bloomkit.bench.lab.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.bench.lab.Numbers;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Results;
import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Writes the tables for programs. New columns go last, for those that read by position. */
final class Csv {
  private static final int DIGITS = 7;
  private static final int[] PERCENTILES = {5, 25, 50, 75, 95};

  /** A spreadsheet may split at semicolons and tabs too, so a cell can also start after one. */
  private static final Pattern FORMULA_START =
      Pattern.compile("(^|[;\\t\\r\\n])(?=[\\s\"]*[=+@-])");

  private Csv() {}

  /** Writes one line for each point. */
  static void writePoints(Results results, Path file) throws IOException {
    try (CSVPrinter out = CSVFormat.RFC4180.print(file, UTF_8)) {
      for (Row row : results.rows()) {
        print(out, point(results, row));
      }
    }
  }

  /** Writes one line for each filter of each point. */
  static void writeFilters(Results results, Path file) throws IOException {
    try (CSVPrinter out = CSVFormat.RFC4180.print(file, UTF_8)) {
      for (Row row : results.rows()) {
        Map<String, Object> cells = setting(row.setting());
        addOtherParameters(cells, row.setting());
        int number = 0;
        for (Row.Outcome outcome : row.outcomes()) {
          cells.put("filter", ++number);
          cells.put("members", row.members());
          cells.put("probes", row.trials() / row.filters());
          cells.put("hits", outcome.hits());
          cells.put("false_negatives", outcome.lost());
          cells.put("rate", number(row.rate(outcome)));
          cells.put("predicted", number(outcome.predicted()));
          cells.put("bytes", outcome.bytes());
          cells.put("saturated_counters", outcome.saturatedCounters());
          cells.put("stages", number(outcome.stages()));
          add(cells, row.setting(), Parameter.COUNTER, Double.NaN);
          cells.put(
              "counter_share", number(outcome.countersFrom() / row.setting().get(Parameter.M)));
          cells.put("accepted_removes", number(outcome.acceptedRemoves()));
          print(out, cells);
        }
      }
    }
  }

  private static void print(CSVPrinter out, Map<String, Object> cells) throws IOException {
    if (out.getRecordCount() == 0) {
      out.printRecord(cells.keySet());
    }
    out.printRecord(cells.values());
  }

  private static Map<String, Object> point(Results results, Row row) {
    Map<String, Object> cells = setting(row.setting());
    cells.put("seed", results.seed());
    cells.put("filters", row.filters());
    cells.put("members", row.members());
    cells.put("probes", row.trials());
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
    addOtherParameters(cells, row.setting());
    cells.put("lost_share", number(row.lostShare()));
    cells.put("deviation", number(row.deviation()));
    for (int percent : PERCENTILES) {
      cells.put("q" + percent, number(row.percentile(percent)));
    }
    add(cells, row.setting(), Parameter.COUNTER, Double.NaN);
    boolean counters = row.setting().swept().containsKey(Parameter.COUNTER);
    cells.put("counter_share", number(row.counterShare()));
    cells.put("binomial_share", counters ? number(row.binomialShare()) : "");
    cells.put("overflow_bound", counters ? number(row.overflowBound()) : "");
    cells.put("accepted_removes", Numbers.digits(row.acceptedRemoves(), 12));
    cells.put("lost_per_remove", number(row.lostPerRemove()));
    if (row.trials() == 0) {
      List.of("low", "high", "alpha", "claim", "tolerance", "verdict")
          .forEach(name -> cells.put(name, ""));
    }
    return cells;
  }

  private static Map<String, Object> setting(Setting setting) {
    Map<String, Object> cells = new LinkedHashMap<>();
    cells.put("experiment", setting.experiment());
    cells.put("subject", text(setting.subject()));
    cells.put("keys", text(setting.keys()));
    add(cells, setting, Parameter.N, Double.NaN);
    add(cells, setting, Parameter.P, Double.NaN);
    add(cells, setting, Parameter.M, Double.NaN);
    add(cells, setting, Parameter.K, Double.NaN);
    add(cells, setting, Parameter.LOAD, 1);
    add(cells, setting, Parameter.TURNOVER, 0);
    add(cells, setting, Parameter.ILLEGAL_REMOVES, 0);
    return cells;
  }

  /** Adds the parameters of this range that have no column yet. */
  private static void addOtherParameters(Map<String, Object> cells, Setting setting) {
    for (Parameter parameter : EnumSet.range(Parameter.LOAD, Parameter.TIME)) {
      add(cells, setting, parameter, Double.NaN);
    }
  }

  private static void add(
      Map<String, Object> cells, Setting setting, Parameter parameter, double otherwise) {
    double value = setting.get(parameter, otherwise);
    boolean whole = parameter.isWhole() && !Double.isNaN(value);
    cells.putIfAbsent(
        parameter.toString().replace('-', '_'), whole ? parameter.format(value) : number(value));
  }

  private static String number(double value) {
    return Numbers.digits(value, DIGITS);
  }

  /** An apostrophe keeps a spreadsheet from running a label as a formula. */
  private static String text(String label) {
    return FORMULA_START.matcher(label).replaceAll("$1'");
  }
}
