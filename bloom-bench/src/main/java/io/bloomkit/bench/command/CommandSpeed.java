package io.bloomkit.bench.command;

import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times whole processes, start-up included. One instance serves one run, on one thread. */
@Command(
    name = "command",
    description = "Times bloom build and bloom query beside a BufferedReader and Guava loop.")
public final class CommandSpeed implements Callable<Integer> {
  private static final int START_UP_RUNS = 9;

  /** A kind of line, and the key type that reads it. */
  private enum Sample {
    TEXT("text", number -> "user" + number),
    ACCENTED("text", number -> "usér" + number),
    CASELESS("caseless", number -> "User" + number),
    EXACT("exact", number -> "user" + number),
    LONG("long", Long::toString),
    HEX("hex", number -> digest(number) + ":" + number % 100);

    final String keyType;

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    final LongFunction<String> line;

    Sample(String keyType, LongFunction<String> line) {
      this.keyType = keyType;
      this.line = line;
    }

    private static String digest(long number) {
      byte[] sha1Sized = new byte[20];
      new SplittableRandom(number).nextBytes(sha1Sized);
      return HexFormat.of().withUpperCase().formatHex(sha1Sized);
    }
  }

  @Option(
      names = "--keys",
      split = ",",
      paramLabel = "KIND",
      description = "Any of text (the default), accented, caseless, exact, long and hex.")
  private Sample[] samples = {Sample.TEXT};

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
          "keys      task        lines  bloom s  M lines/s  ns/line  Guava s  ratio");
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
    String keys = writeKeys(folder.resolve("keys.txt"), sample, lines, 2);
    String probes = writeKeys(folder.resolve("probes.txt"), sample, lines, 1);
    String ours = folder.resolve("keys.bloom").toString();
    String theirs = folder.resolve("keys.guava").toString();
    report(
        sample,
        lines,
        List.of(bloom, "build", keys, "-o", ours, "--keys", sample.keyType),
        guavaLoop("build", keys, theirs, Integer.toString(lines)));
    report(
        sample,
        lines,
        List.of(bloom, "query", ours, "--from", probes),
        guavaLoop("query", probes, theirs));
  }

  private void report(Sample sample, int lines, List<String> bloom, List<String> baseline)
      throws IOException, InterruptedException {
    double[] ours = new double[runs];
    double[] theirs = new double[runs];
    for (int run = 0; run < runs; run++) {
      ours[run] = seconds(bloom);
      theirs[run] = seconds(baseline);
    }
    double time = median(ours);
    System.out.printf(
        Locale.ROOT,
        "%-8s  %-5s  %,10d  %7.2f  %9.1f  %7.0f  %7.2f  %4.1fx%n",
        sample.name().toLowerCase(Locale.ROOT),
        bloom.get(1),
        lines,
        time,
        lines / time / 1e6,
        time / lines * 1e9,
        median(theirs),
        median(theirs) / time);
  }

  private static void timeStartUp(String bloom, Path folder)
      throws IOException, InterruptedException {
    String filter = folder.resolve("small.bloom").toString();
    String keys = writeKeys(folder.resolve("keys.txt"), Sample.TEXT, 100, 1);
    seconds(List.of(bloom, "build", keys, "-o", filter));
    double[] times = new double[START_UP_RUNS];
    for (int run = 0; run < times.length; run++) {
      times[run] = seconds(List.of(bloom, "query", filter, Sample.TEXT.line.apply(0)));
    }
    System.out.printf(Locale.ROOT, "one-key query of a small file: %.2f s%n", median(times));
  }

  private static String writeKeys(Path file, Sample sample, int lines, long step)
      throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < lines; i++) {
        out.write(sample.line.apply(i * step) + "\n");
      }
    }
    return file.toString();
  }

  private static List<String> guavaLoop(String... args) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    List<String> command =
        new ArrayList<>(List.of(java, "-cp", classPath, GuavaLoop.class.getName()));
    command.addAll(List.of(args));
    return command;
  }

  private static double seconds(List<String> command) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    long start = System.nanoTime();
    int status = builder.start().waitFor();
    if (status != 0) {
      throw new IOException(command + " ended with status " + status);
    }
    return (double) (System.nanoTime() - start) / 1e9;
  }

  private static double median(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
