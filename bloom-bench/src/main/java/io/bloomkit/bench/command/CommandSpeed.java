package io.bloomkit.bench.command;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times whole processes, start-up included. One instance serves one run, on one thread. */
@Command(
    name = "command",
    description = "Times bloom build and bloom query beside a loop over Guava.")
public final class CommandSpeed implements Callable<Integer> {
  private static final int START_UP_RUNS = 9;

  @Option(
      names = "--keys",
      split = ",",
      paramLabel = "KIND",
      description =
          "Any of text, accented, caseless, exact, long, hex, gzip, csv, quoted, escaped and jsonl."
              + " Default: text,csv,gzip,jsonl.")
  private Sample[] samples = {Sample.TEXT, Sample.CSV, Sample.GZIP, Sample.JSONL};

  @Option(
      names = "--lines",
      split = ",",
      paramLabel = "N",
      description = "The sizes of the key files. Default: 2000000,20000000.")
  private int[] sizes = {2_000_000, 20_000_000};

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "The runs of each process, whose median counts. Default: 3.")
  private int runs = 3;

  /** Creates the command with its default options. */
  public CommandSpeed() {}

  @Override
  public Integer call() throws IOException, InterruptedException, URISyntaxException {
    if (runs < 1 || Arrays.stream(sizes).anyMatch(lines -> lines < 1)) {
      throw new IllegalArgumentException("--runs and --lines must be at least 1");
    }
    // This class is in bloom-bench/target/, in the jar or in the folder of classes.
    Path code = Path.of(getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
    String bloom = code.resolveSibling("../../bin/bloom").normalize().toString();
    Path folder = Files.createTempDirectory("bloom-command-speed");
    try {
      // The first call may build the jar.
      seconds(List.of(bloom, "--version"));
      System.out.println(
          "keys      task        lines  bloom s  M lines/s  ns/line  Guava s  ratio  filter MiB  peak MiB");
      for (Sample sample : samples) {
        for (int lines : sizes) {
          compare(bloom, folder, sample, lines);
        }
      }
      timeStartUp(bloom, folder);
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(folder);
    }
    return 0;
  }

  /** Half of the queried keys are in the filter, alternating with half that are not. */
  private void compare(String bloom, Path folder, Sample sample, int lines)
      throws IOException, InterruptedException {
    String keys = sample.write(folder, "keys", lines, 2);
    String probes = sample.write(folder, "probes", lines, 1);
    Path ours = folder.resolve("keys.bloom");
    String theirs = folder.resolve("keys.guava").toString();
    report(
        sample,
        lines,
        ours,
        List.of(bloom, "build", keys, "-o", ours.toString(), "--keys", sample.keyType),
        guavaLoop("build", keys, theirs, Integer.toString(lines)));
    report(
        sample,
        lines,
        ours,
        List.of(bloom, "query", ours.toString(), "--from", probes),
        guavaLoop("query", probes, theirs));
  }

  private void report(
      Sample sample, int lines, Path filter, List<String> task, List<String> baseline)
      throws IOException, InterruptedException {
    List<String> bloom = Stream.concat(task.stream(), sample.options().stream()).toList();
    double peak = peakMebibytes(bloom);
    double[] ours = new double[runs];
    double[] theirs = new double[runs];
    for (int run = 0; run < runs; run++) {
      ours[run] = seconds(bloom);
      theirs[run] = seconds(baseline);
    }
    double time = median(ours);
    System.out.printf(
        Locale.ROOT,
        "%-8s  %-5s  %,10d  %7.2f  %9.1f  %7.0f  %7.2f  %4.1fx  %10.0f  %8.0f%n",
        sample.name().toLowerCase(Locale.ROOT),
        bloom.get(1),
        lines,
        time,
        lines / time / 1e6,
        time / lines * 1e9,
        median(theirs),
        median(theirs) / time,
        Files.size(filter) / 0x1p20,
        peak);
  }

  private static void timeStartUp(String bloom, Path folder)
      throws IOException, InterruptedException {
    String filter = folder.resolve("small.bloom").toString();
    String keys = Sample.TEXT.write(folder, "keys", 100, 1);
    seconds(List.of(bloom, "build", keys, "-o", filter));
    double[] times = new double[START_UP_RUNS];
    for (int run = 0; run < times.length; run++) {
      times[run] = seconds(List.of(bloom, "query", filter, Sample.TEXT.line.apply(0)));
    }
    System.out.printf(Locale.ROOT, "one-key query of a small file: %.2f s%n", median(times));
  }

  private static List<String> guavaLoop(String... args) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    List<String> command =
        new ArrayList<>(List.of(java, "-cp", classPath, GuavaLoop.class.getName()));
    command.addAll(List.of(args));
    return command;
  }

  private static Process start(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return builder.start();
  }

  private static double seconds(List<String> command) throws IOException, InterruptedException {
    long start = System.nanoTime();
    int status = start(command).waitFor();
    if (status != 0) {
      throw new IOException(command + " ended with status " + status);
    }
    return (double) (System.nanoTime() - start) / 1e9;
  }

  /** Watches the resident memory in a run that is not timed. Gives NaN without Linux's /proc. */
  private static double peakMebibytes(List<String> command)
      throws IOException, InterruptedException {
    Process process = start(command);
    long peak = 0;
    while (!process.waitFor(10, TimeUnit.MILLISECONDS)) {
      peak = Math.max(peak, peakKibibytes(process.toHandle()));
      // For a query, the JVM is a child of the launcher.
      for (ProcessHandle child : process.children().toList()) {
        peak = Math.max(peak, peakKibibytes(child));
      }
    }
    return peak == 0 ? Double.NaN : (double) peak / 1024;
  }

  private static long peakKibibytes(ProcessHandle process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException ended) {
      return 0;
    }
  }

  private static double median(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
