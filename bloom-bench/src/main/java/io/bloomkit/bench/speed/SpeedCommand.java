package io.bloomkit.bench.speed;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code speed} command. */
@Command(
    name = "speed",
    sortOptions = false,
    description = {
      "Times the filters beside their peers with JMH. Run nothing else meanwhile.",
      "With no options it runs a quick cross-section, in two or three minutes."
    },
    footer = {"", "Example: bench speed --key word,url --size 1e7 --op lookup --hits 0,100"})
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
public final class SpeedCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--full", description = "Run the wide cross-section, in about ten minutes.")
  private boolean full;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Go through all cells this often, and keep the best times (default: 1).")
  private int rounds = 1;

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      description = "Also draw the ratios as SVG; with --full, those of the quick cells.")
  private @Nullable Path chart;

  @ArgGroup(exclusive = false, heading = "To pick cells:%n")
  private Matrix matrix;

  @Override
  public Integer call() throws RunnerException, IOException {
    List<Cell> cells = cells();
    List<Cell> runs =
        cells.stream().flatMap(cell -> cell.withCompany().stream()).distinct().toList();
    Measurements measurements = new Measurements();
    PrintWriter err = spec.commandLine().getErr();
    for (int i = 0; i < rounds * runs.size(); i++) {
      Cell run = runs.get(i % runs.size());
      err.printf(
          "[%d/%d] %s: %s%n", i + 1, rounds * runs.size(), Cell.name(run.library()), run.work());
      measurements.measure(run);
    }
    PrintWriter out = spec.commandLine().getOut();
    out.printf("JDK %s, default flags. Times are per key, or per filter.%n", Runtime.version());
    Report report = new Report(cells, measurements);
    report.printDetails(out);
    report.printSummary(out);
    out.flush();
    if (chart != null) {
      Files.writeString(
          chart, RatioChart.svg(full ? new Report(Suite.QUICK.cells(), measurements) : report));
    }
    return 0;
  }

  private List<Cell> cells() {
    if (rounds < 1) {
      throw new ParameterException(spec.commandLine(), "--rounds must be at least 1");
    } else if (chart != null && !Files.isDirectory(chart.toAbsolutePath().resolveSibling("."))) {
      throw new ParameterException(
          spec.commandLine(), "--chart: " + chart + " is in no existing folder");
    } else if (matrix == null) {
      return (full ? Suite.FULL : Suite.QUICK).cells();
    } else if (full) {
      throw new ParameterException(spec.commandLine(), "--full picks its own cells");
    }
    List<Cell> cells = matrix.cells();
    if (cells.isEmpty()) {
      throw new ParameterException(
          spec.commandLine(), "no --variant given can do that --op with that --key");
    }
    return cells;
  }
}
