package io.bloomkit.bench.fpr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.bench.lab.Experiment;
import io.bloomkit.bench.lab.HashFunction;
import io.bloomkit.bench.lab.KeySource;
import io.bloomkit.bench.lab.Lab;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Results;
import io.bloomkit.bench.lab.Scheme;
import io.bloomkit.bench.lab.Subject;
import io.bloomkit.bench.lab.report.Report;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the lab from the command line. */
@Command(
    name = "fpr",
    sortOptions = false,
    abbreviateSynopsis = true,
    description =
        "Measures false-positive rates, and writes report.html, results.csv and filters.csv.",
    footer = "%nA LIST has numbers and ranges: 100,1e4  1..8  8..16:2  1e-1..1e-6:x10")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class FprCommand implements Callable<Integer> {
  private CommandSpec spec;

  @Option(names = "--out", required = true, paramLabel = "DIR", description = "Where to write.")
  Path out;

  @Option(
      names = "--experiment",
      split = ",",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES}. Default: all.")
  List<Experiment> experiments = new ArrayList<>();

  @Option(
      names = "--filters",
      split = ",",
      paramLabel = "NAME",
      description = "standard, counting, scalable, classic, guava, datasketches, spark, parquet.")
  List<String> filters = new ArrayList<>();

  @Option(
      names = "--hashes",
      split = ",",
      paramLabel = "NAME",
      description = "xxh3, murmur3, fnv-1a, string.hashcode, char-sum.")
  List<String> hashes = new ArrayList<>();

  @Option(
      names = "--scheme",
      split = ",",
      paramLabel = "NAME",
      description = "How a classic filter finds its positions: ${COMPLETION-CANDIDATES}.")
  List<Scheme> schemes = new ArrayList<>();

  @Option(
      names = "--keys",
      split = ",",
      paramLabel = "SHAPE",
      description = "sequential, random, url, codes.")
  List<String> keys = new ArrayList<>();

  @Option(names = "--key-file", paramLabel = "FILE", description = "Your keys, one on each line.")
  @Nullable Path keyFile;

  @Option(names = "--encoding", paramLabel = "NAME", description = "Of that file. Default: UTF-8.")
  Charset encoding = UTF_8;

  @Option(
      names = "--precision",
      converter = Share.class,
      paramLabel = "SHARE",
      description =
          "An interval's reach each way, as a share of the rate. Default: 5%% where that is cheap.")
  @Nullable Double precision;

  @Option(
      names = "--tolerance",
      converter = Share.class,
      paramLabel = "SHARE",
      description = "The error that 'holds' rules out. Default: 25%%.")
  @Nullable Double tolerance;

  @Option(
      names = "--confidence",
      converter = Share.class,
      paramLabel = "SHARE",
      description = "That all intervals are right. Default: 95%%.")
  @Nullable Double confidence;

  @Option(names = "--seed", paramLabel = "SEED", description = "Fixes every result. Default: 0.")
  long seed;

  @Option(names = "--threads", paramLabel = "COUNT", description = "Default: one for each core.")
  @Nullable Integer threads;

  /** Adds an option for each parameter. They come last in the help. */
  @Spec
  void setSpec(CommandSpec command) {
    spec = command;
    for (Parameter parameter : Parameter.values()) {
      command.addOption(
          OptionSpec.builder("--" + parameter)
              .type(List.class)
              .auxiliaryTypes(Values.class)
              .converters(Values::parse)
              .splitRegex(",")
              .paramLabel("LIST")
              .description(parameter.meaning().replace("%", "%%"))
              .order(1)
              .build());
    }
  }

  static final class Share implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      return Values.number(text).doubleValue();
    }
  }

  @Override
  public Integer call() throws IOException {
    Results results;
    try (Progress progress = new Progress(spec.commandLine().getErr())) {
      Lab lab = lab().listener(progress);
      checkOutput();
      results = signed(lab.run());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(inOptions(String.valueOf(e.getMessage())), e);
    } catch (IOException e) {
      boolean encoding = e.getCause() instanceof CharacterCodingException;
      throw encoding ? new IOException(inOptions(String.valueOf(e.getMessage())), e) : e;
    } catch (OutOfMemoryError e) {
      throw new IllegalStateException(
          "out of memory. Lower --n or --threads, or raise the heap as in JAVA_OPTS=-Xmx16g.", e);
    }
    PrintWriter stdout = spec.commandLine().getOut();
    stdout.print(Report.summary(results));
    stdout.flush();
    Report.write(results, out);
    stdout.println(
        "Wrote %s, with %s and %s beside it."
            .formatted(out.resolve(Report.PAGE), Report.CSV, Report.FILTERS_CSV));
    stdout.flush();
    return 0;
  }

  /** Puts the command line first among the notes. */
  private Results signed(Results results) {
    String line =
        spec.commandLine().getParseResult().originalArgs().stream()
            .map(arg -> arg.matches("[\\w%,.:/=+-]+") ? arg : "'" + arg.replace("'", "'\\''") + "'")
            .collect(Collectors.joining(" ", "Made by: bench ", ""));
    List<String> notes =
        Stream.concat(Stream.of(line), results.notes().stream().map(FprCommand::inOptions))
            .toList();
    return new Results(
        results.rows(), results.seed(), results.confidence(), results.tolerance(), notes);
  }

  /** The lab's messages name its methods, and users of the command know them as options. */
  static String inOptions(String message) {
    String text =
        message
            .replace("KeySource.file()", "--encoding")
            .replace("experiments()", "--experiment")
            .replaceAll(
                "\\b(filters|hashes|scheme|keys|precision|tolerance|confidence|threads)\\(\\)",
                "--$1");
    for (Parameter parameter : Parameter.values()) {
      text = text.replace(parameter.method(), "--" + parameter);
    }
    return text;
  }

  private Lab lab() throws IOException {
    List<Subject> known = Stream.concat(Subject.BLOOMKIT.stream(), Subject.PEERS.stream()).toList();
    Lab lab =
        new Lab()
            .experiments(experiments.toArray(Experiment[]::new))
            .filters(pick("--filters", filters, known, Subject::name).toArray(Subject[]::new))
            .hashes(
                pick("--hashes", hashes, HashFunction.BUILT_IN, HashFunction::name)
                    .toArray(HashFunction[]::new))
            .scheme(schemes.toArray(Scheme[]::new))
            .seed(seed);
    for (Parameter parameter : Parameter.values()) {
      List<Values> items =
          spec.commandLine().getParseResult().matchedOptionValue("--" + parameter, List.of());
      lab.sweep(parameter, Values.flatten(items));
    }
    if (precision != null) {
      lab.precision(precision);
    }
    if (tolerance != null) {
      lab.tolerance(tolerance);
    }
    if (confidence != null) {
      lab.confidence(confidence);
    }
    if (threads != null) {
      lab.threads(threads);
    }
    List<KeySource> sources = pick("--keys", keys, KeySource.BUILT_IN, KeySource::name);
    if (keyFile != null) {
      sources.add(KeySource.file(keyFile, encoding));
    }
    return lab.keys(sources.toArray(KeySource[]::new));
  }

  /** Fails before measuring, rather than afterwards. */
  private void checkOutput() throws IOException {
    Path existing = out.toAbsolutePath();
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      throw new IOException("--out: " + existing + " is not a folder that can be written to");
    }
    for (Path csv : List.of(out.resolve(Report.CSV), out.resolve(Report.FILTERS_CSV))) {
      if (keyFile != null && Files.exists(csv) && Files.isSameFile(csv, keyFile)) {
        throw new IOException(
            "--out would overwrite the key file " + keyFile + ". Choose another.");
      }
    }
  }

  private static <T> List<T> pick(
      String option, List<String> names, List<T> known, Function<T, String> nameOf) {
    List<T> picked = new ArrayList<>();
    for (String name : names) {
      picked.add(
          known.stream()
              .filter(each -> nameOf.apply(each).equalsIgnoreCase(name.strip()))
              .findFirst()
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "%s: '%s' is not one of %s"
                              .formatted(option, name, known.stream().map(nameOf).toList()))));
    }
    return picked;
  }
}
