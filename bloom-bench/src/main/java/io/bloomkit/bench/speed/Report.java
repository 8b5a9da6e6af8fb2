package io.bloomkit.bench.speed;

import io.bloomkit.bench.speed.Measurements.Accuracy;
import io.bloomkit.bench.speed.Measurements.Timing;
import io.bloomkit.bench.speed.subjects.Library;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Prints what was measured. */
record Report(List<Cell> cells, Measurements measurements) {
  private static final String ROW = "  %-14s %14s %8s %10s %9s %9s%n";

  Cell fastestBaseline(Cell cell) {
    return cell.baselines().stream().min(Comparator.comparingDouble(this::nanos)).orElseThrow();
  }

  double nanos(Cell cell) {
    return measurements.timing(cell).nanos();
  }

  /** How many times as fast as its fastest baseline the cell is. */
  double ratio(Cell cell) {
    return nanos(fastestBaseline(cell)) / nanos(cell);
  }

  /** Prints one block for each cell, with a row for every library in it. */
  void printDetails(PrintWriter out) {
    for (Cell cell : cells) {
      out.printf("%n%s%n", cell.work());
      out.printf(ROW, "", "time", "ours is", "rate", "bits/key", "alloc B");
      for (Cell row : cell.withCompany()) {
        Timing timing = measurements.timing(row);
        Accuracy accuracy = row.library() == Library.FLOOR ? null : measurements.accuracy(row);
        out.printf(
            ROW,
            Cell.name(row.library()) + (row.threads() < cell.threads() ? " x 1" : ""),
            time(timing.nanos()),
            row.equals(cell) ? "" : format("%.2fx", timing.nanos() / nanos(cell)),
            accuracy == null ? "-" : format("%.2e", accuracy.fpp()),
            accuracy == null ? "-" : format("%.1f", accuracy.bitsPerKey()),
            format("%.0f", timing.allocatedBytes()));
      }
    }
  }

  /** Prints a Markdown table with one row for each cell. */
  void printSummary(PrintWriter out) {
    out.printf("%n| filter | work | time | fastest baseline | ratio |%n");
    out.printf("| --- | --- | --: | --- | --: |%n");
    for (Cell cell : cells) {
      Cell baseline = fastestBaseline(cell);
      out.printf(
          Locale.ROOT,
          "| %s | %s | %s | %s %s | %.2f |%n",
          Cell.name(cell.library()),
          cell.work(),
          time(nanos(cell)),
          cell.threads() > 1 ? "one thread" : Cell.name(baseline.library()),
          time(nanos(baseline)),
          ratio(cell));
    }
  }

  private static String time(double nanos) {
    return nanos < 1e6 ? format("%.1f ns", nanos) : format("%.1f ms", nanos / 1e6);
  }

  private static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
