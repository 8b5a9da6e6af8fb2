package io.bloomkit.bench.lab;

import io.bloomkit.bench.lab.experiments.Choices;
import io.bloomkit.bench.lab.experiments.Suite;
import io.bloomkit.bench.lab.measure.Measurement;
import io.bloomkit.bench.lab.measure.Sampling;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * Describes false-positive experiments, and carries them out.
 *
 * <pre>{@code
 * Results results = new Lab().experiments(Experiment.REQUESTED).n(1000).p(0.01, 0.001).run();
 * }</pre>
 *
 * <p>Each method matches an option of {@code bench fpr}, and a bad value throws {@link
 * IllegalArgumentException} under the method's name. What is left unset, or set to no values, has a
 * default in each experiment. Not thread-safe.
 */
public final class Lab {
  /** Hears how a measurement is going. Calls may come from any thread. */
  public interface Listener {
    /**
     * Gets a remark about the input or the results. A long running time is announced before
     * measuring.
     */
    default void note(String text) {}

    /** Gets the share of the work that is done, from 0 to 1. */
    default void progress(double share) {}
  }

  private final Map<Parameter, List<Double>> parameters = new EnumMap<>(Parameter.class);
  private List<Experiment> experiments = List.of();
  private List<Subject> filters = List.of();
  private List<HashFunction> hashes = List.of();
  private List<Scheme> schemes = List.of();
  private List<KeySource> keys = List.of();
  private OptionalDouble precision = OptionalDouble.empty();
  private double tolerance = 0.25;
  private double confidence = 0.95;
  private long seed = 0;
  private int threads = Runtime.getRuntime().availableProcessors();
  private Listener listener = new Listener() {};

  /** Starts with the default suite. */
  public Lab() {}

  /** Chooses the experiments. */
  public Lab experiments(Experiment... values) {
    experiments = Arrays.stream(values).distinct().sorted().toList();
    return this;
  }

  /**
   * Chooses the filters of the requested, load, variation and memory experiments. Those with a
   * {@link Subject.BySetting} also join the classic one.
   */
  public Lab filters(Subject... values) {
    filters = List.of(values);
    return this;
  }

  /** Chooses the functions of the hash experiment. */
  public Lab hashes(HashFunction... values) {
    hashes = List.of(values);
    return this;
  }

  /** Chooses how the classic experiment's filters derive their positions. */
  public Lab scheme(Scheme... values) {
    schemes = Arrays.stream(values).distinct().sorted().toList();
    return this;
  }

  /** Chooses the key sources. */
  public Lab keys(KeySource... values) {
    keys = List.of(values);
    return this;
  }

  /** Sets the values of any parameter. The methods below are short for this. */
  public Lab sweep(Parameter parameter, double... values) {
    parameters.put(
        parameter,
        Arrays.stream(values).map(parameter::checked).distinct().sorted().boxed().toList());
    return this;
  }

  /** Sets the capacities. */
  public Lab n(double... values) {
    return sweep(Parameter.N, values);
  }

  /** Sets the requested rates. */
  public Lab p(double... values) {
    return sweep(Parameter.P, values);
  }

  /** Sets the classic layout's sizes in bits. */
  public Lab m(double... values) {
    return sweep(Parameter.M, values);
  }

  /** Sets the classic layout's sizes as multiples of n. */
  public Lab bitsPerKey(double... values) {
    return sweep(Parameter.BITS_PER_KEY, values);
  }

  /** Sets the classic layout's positions per key. */
  public Lab k(double... values) {
    return sweep(Parameter.K, values);
  }

  /** Sets the keys held, as multiples of n, in the load and scalable experiments. */
  public Lab load(double... values) {
    return sweep(Parameter.LOAD, values);
  }

  /**
   * Asks for intervals that reach about this share of the rate each way, whatever it costs. The
   * default is 0.05 where that is cheap, and elsewhere what a verdict needs.
   */
  public Lab precision(double value) {
    precision = OptionalDouble.of(Numbers.checked("precision()", value, 0.0001, 1, false));
    return this;
  }

  /** Sets the relative error that a verdict of "holds" must rule out. The default is 0.25. */
  public Lab tolerance(double value) {
    tolerance = Numbers.checked("tolerance()", value, 0.001, 10, false);
    return this;
  }

  /** Sets the chance that all intervals are right together. The default is 0.95. */
  public Lab confidence(double value) {
    confidence = Numbers.checked("confidence()", value, 0.5, 1 - 1e-9, false);
    return this;
  }

  /** Sets the seed, which with the other settings fixes every result. The default is 0. */
  public Lab seed(long value) {
    seed = value;
    return this;
  }

  /** Sets the number of threads, which changes no result. The default is one for each core. */
  public Lab threads(int value) {
    threads = (int) Numbers.checked("threads()", value, 1, 1024, true);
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
   *     keys, a filter cannot be built, or it would take more than 10,000 points, five million
   *     filters or a week
   */
  public Results run() {
    Choices choices = new Choices(experiments, filters, hashes, schemes, keys, parameters);
    Sampling sampling = new Sampling(precision, tolerance, confidence, seed);
    return new Measurement(sampling, threads, listener).measure(Suite.points(choices));
  }
}
