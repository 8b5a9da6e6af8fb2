package io.bloomkit.bench.speed;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs each cell in a JVM of its own and keeps its fastest iteration. Noise on a shared machine
 * only ever adds time, so that is the steadiest figure, for ours and for the peers alike.
 */
final class Measurements {
  private static final TimeValue ITERATION = TimeValue.milliseconds(100);

  /** Time and allocation are for each key, or for each filter in the whole-filter operations. */
  record Timing(double nanos, double allocatedBytes) {}

  record Accuracy(double fpp, double bitsPerKey) {}

  private final Map<Cell, Timing> timings = new HashMap<>();
  private final Map<Cell, Accuracy> accuracies = new HashMap<>();

  Timing timing(Cell cell) {
    return Objects.requireNonNull(timings.get(cell));
  }

  /** Is known only where the run also looks up absent keys in such a filter. */
  @Nullable Accuracy accuracy(Cell cell) {
    return accuracies.get(cell.rateSource());
  }

  void measure(Cell cell) throws RunnerException {
    for (IterationResult iteration :
        new Runner(options(cell).build()).runSingle().getAggregatedResult().getIterationResults()) {
      // JMH gives the time that one thread takes for a call.
      double nanos = iteration.getPrimaryResult().getScore() / cell.threads();
      Timing timing = new Timing(nanos, score(iteration, "gc.alloc.rate.norm"));
      timings.merge(cell, timing, (a, b) -> a.nanos <= b.nanos ? a : b);
      if (cell.operation() == Operation.LOOKUP && cell.hitPercent() == 0 && cell.threads() == 1) {
        accuracies.put(
            cell.rateSource(),
            new Accuracy(
                score(iteration, "hits") / score(iteration, "probes"),
                score(iteration, "bytes") * Byte.SIZE / cell.keys()));
      }
    }
  }

  private static double score(IterationResult iteration, String name) {
    Result<?> result = iteration.getSecondaryResults().get(name);
    return result == null ? Double.NaN : result.getScore();
  }

  private static ChainedOptionsBuilder options(Cell cell) {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .threads(cell.threads())
            .warmupIterations(4)
            .warmupTime(ITERATION)
            .measurementIterations(6)
            .measurementTime(ITERATION)
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .param("library", cell.library().name())
            .param("operation", cell.operation().name())
            .param("keys", Integer.toString(cell.keys()))
            .param("fpp", Double.toString(cell.fpp()));
    if (!cell.operation().isPerKey()) {
      return options
          .include(FilterBenchmark.class.getName())
          .operationsPerInvocation(
              cell.operation() == Operation.CREATE || cell.operation() == Operation.UPDATE
                  ? FilterBenchmark.REPEATS
                  : 1);
    }
    return options
        .include(KeyBenchmark.class.getName())
        .operationsPerInvocation(KeyBenchmark.sliceLength(cell.keys(), cell.threads()))
        .param("type", cell.type().name())
        .param("batch", Integer.toString(cell.batch()))
        .param("hitPercent", Integer.toString(cell.hitPercent()))
        .param("threads", Integer.toString(cell.threads()))
        .param("growth", Integer.toString(cell.growth()))
        .param("mixed", Boolean.toString(cell.mixed()));
  }
}
