package io.bloomkit.bench.lab;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoublePredicate;
import java.util.stream.DoubleStream;

/**
 * Describes a run of false-positive experiments, and carries it out.
 *
 * <pre>{@code
 * Results results = new Lab().experiments(Experiment.REQUESTED).n(1000).p(0.01, 0.001).run();
 * }</pre>
 *
 * <p>Each method matches an option of {@code bench fpr}, and a bad value throws {@link
 * IllegalArgumentException} under that option's name. What is left unset, or set to no values, has
 * a default in each experiment. Not thread-safe.
 */
public final class Lab {
  static final double MIN_RATE = 1e-12;

  /** Hears from a run. Calls may come from any thread. */
  public interface Listener {
    /**
     * Gets a remark about the input or the results. A long running time is announced before
     * measuring.
     */
    default void note(String text) {}

    /** Gets the share of the work that is done, from 0 to 1. */
    default void progress(double share) {}
  }

  List<Experiment> experiments = List.of();
  List<Subject> filters = List.of();
  List<HashFunction> hashes = List.of();
  List<KeySource> keys = List.of();
  List<Double> n = List.of();
  List<Double> p = List.of();
  List<Double> m = List.of();
  List<Double> bitsPerKey = List.of();
  List<Double> k = List.of();
  List<Double> load = List.of();
  OptionalDouble precision = OptionalDouble.empty();
  double tolerance = 0.25;
  double confidence = 0.95;
  long seed = 0;
  int threads = Runtime.getRuntime().availableProcessors();
  Listener listener = new Listener() {};

  /** Starts with the default suite. */
  public Lab() {}

  /** Chooses the experiments. */
  public Lab experiments(Experiment... values) {
    experiments = Arrays.stream(values).distinct().sorted().toList();
    return this;
  }

  /** Chooses the filters of the requested, load and memory experiments. */
  public Lab filters(Subject... values) {
    filters = List.of(values);
    return this;
  }

  /** Chooses the functions of the hash experiment. */
  public Lab hashes(HashFunction... values) {
    hashes = List.of(values);
    return this;
  }

  /** Chooses the key sources. */
  public Lab keys(KeySource... values) {
    keys = List.of(values);
    return this;
  }

  /** Sets the capacities. */
  public Lab n(double... values) {
    n = whole("n", values, 1e9);
    return this;
  }

  /** Sets the requested rates. */
  public Lab p(double... values) {
    p = checked("p", values, value -> value >= MIN_RATE && value < 1, "at least 1e-12 and below 1");
    return this;
  }

  /** Sets the classic layout's sizes in bits. */
  public Lab m(double... values) {
    m = whole("m", values, 1e11);
    return this;
  }

  /** Sets the classic layout's sizes as multiples of n. */
  public Lab bitsPerKey(double... values) {
    bitsPerKey = between("bits-per-key", values, 0.1, 100);
    return this;
  }

  /** Sets the classic layout's positions per key. */
  public Lab k(double... values) {
    k = whole("k", values, 255);
    return this;
  }

  /** Sets the keys held, as multiples of n, in the load and scalable experiments. */
  public Lab load(double... values) {
    load = between("load", values, 0.001, 1e6);
    return this;
  }

  /**
   * Asks for intervals that reach about this share of the rate each way, whatever it costs. The
   * default is 0.05 where that is cheap, and elsewhere what a verdict needs.
   */
  public Lab precision(double value) {
    precision = OptionalDouble.of(between("precision", new double[] {value}, 0.0001, 1).get(0));
    return this;
  }

  /** Sets the relative error that a verdict of "holds" must rule out. The default is 0.25. */
  public Lab tolerance(double value) {
    tolerance = between("tolerance", new double[] {value}, 0.001, 10).get(0);
    return this;
  }

  /** Sets the chance that all intervals of the run are right together. The default is 0.95. */
  public Lab confidence(double value) {
    confidence =
        checked(
                "confidence",
                new double[] {value},
                c -> c >= 0.5 && c <= 1 - 1e-9,
                "from 0.5 to 0.999999999")
            .get(0);
    return this;
  }

  /** Sets the seed, which with the other settings fixes every result. The default is 0. */
  public Lab seed(long value) {
    seed = value;
    return this;
  }

  /** Sets the number of threads, which changes no result. The default is one for each core. */
  public Lab threads(int value) {
    threads = whole("threads", new double[] {value}, 1024).get(0).intValue();
    return this;
  }

  /** Sets the listener. */
  public Lab listener(Listener value) {
    listener = value;
    return this;
  }

  /**
   * Measures every point.
   *
   * @throws IllegalArgumentException if the settings do not fit together, a key source has too few
   *     keys, a filter cannot be built, or the run has more than 10,000 points or would take more
   *     than a week
   */
  public Results run() {
    return new Run(this).measure(new Suite(this).points());
  }

  private static List<Double> whole(String option, double[] values, double max) {
    return checked(
        option,
        values,
        value -> value >= 1 && value <= max && value == Math.rint(value),
        "a whole number from 1 to " + Numbers.digits(max, 4));
  }

  private static List<Double> between(String option, double[] values, double min, double max) {
    return checked(
        option,
        values,
        value -> value >= min && value <= max,
        "from " + Numbers.brief(min) + " to " + Numbers.brief(max));
  }

  private static List<Double> checked(
      String option, double[] values, DoublePredicate valid, String rule) {
    for (double value : values) {
      if (!valid.test(value)) {
        String shown = Double.isNaN(value) ? "NaN" : Numbers.digits(value, 12);
        throw new IllegalArgumentException(
            "--" + option + " is " + shown + ", but must be " + rule);
      }
    }
    return DoubleStream.of(values).distinct().sorted().boxed().toList();
  }
}
