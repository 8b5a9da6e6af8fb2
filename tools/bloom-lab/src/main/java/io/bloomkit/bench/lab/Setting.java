package io.bloomkit.bench.lab;

import io.bloomkit.stats.Theory;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What one point measures.
 *
 * @param subject the filter, hash function or workload
 * @param keys the name of the key source
 * @param swept the parameters that the experiment went through
 * @param derived what follows from those, such as a counting filter's m and k. In the classic
 *     experiment, p is the textbook's rate.
 */
public record Setting(
    Experiment experiment,
    String subject,
    String keys,
    Map<Parameter, Double> swept,
    Map<Parameter, Double> derived) {

  /** Returns a parameter's value, or {@code otherwise} if it does not apply. */
  public double get(Parameter parameter, double otherwise) {
    return swept.getOrDefault(parameter, derived.getOrDefault(parameter, otherwise));
  }

  /** Returns a parameter's value, or NaN if it does not apply. */
  public double get(Parameter parameter) {
    return get(parameter, Double.NaN);
  }

  /** Returns the capacity: for a filter that grows, the initial one. */
  public long n() {
    return (long) get(Parameter.N);
  }

  /** Returns the requested rate. */
  public double p() {
    return get(Parameter.P);
  }

  /** Returns the size in slots. Where the experiment has none, it is the textbook's for n and p. */
  public long m() {
    double bitsPerKey = get(Parameter.BITS_PER_KEY, Theory.textbookBits(p()));
    return (long) get(Parameter.M, (double) Math.max(1, Math.round(bitsPerKey * (double) n())));
  }

  /** Returns the slots of each key. Where the experiment has none, it is the textbook's for m. */
  public int k() {
    return (int) get(Parameter.K, Theory.textbookK((double) m() / (double) n()));
  }

  /** Returns a copy for another subject. */
  public Setting named(String name) {
    return new Setting(experiment, name, keys, swept, derived);
  }

  /** Returns a copy with one more swept parameter. */
  public Setting with(Parameter parameter, double value) {
    return new Setting(experiment, subject, keys, plus(swept, parameter, value), derived);
  }

  /** Returns a copy with one more derived parameter. */
  public Setting implying(Parameter parameter, double value) {
    return new Setting(experiment, subject, keys, swept, plus(derived, parameter, value));
  }

  /** Returns the parameters that tell it from the other points of its subject. */
  public String describe() {
    return swept.entrySet().stream()
        .map(entry -> entry.getKey() + "=" + entry.getKey().format(entry.getValue()))
        .collect(Collectors.joining(" "));
  }

  @Override
  public String toString() {
    return subject + " at " + describe();
  }

  private static Map<Parameter, Double> plus(
      Map<Parameter, Double> values, Parameter parameter, double value) {
    Map<Parameter, Double> more = new EnumMap<>(Parameter.class);
    more.putAll(values);
    more.put(parameter, value);
    return Collections.unmodifiableMap(more);
  }
}
