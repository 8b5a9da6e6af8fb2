package io.bloomkit.bench.lab.experiments;

import io.bloomkit.bench.lab.Experiment;
import io.bloomkit.bench.lab.HashFunction;
import io.bloomkit.bench.lab.KeySource;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Scheme;
import io.bloomkit.bench.lab.Subject;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What the user asked to measure. An empty list stands for each experiment's default. */
public record Choices(
    List<Experiment> experiments,
    List<Subject> filters,
    List<HashFunction> hashes,
    List<Scheme> schemes,
    List<KeySource> keys,
    Map<Parameter, List<Double>> parameters) {

  /** Refuses an option that no chosen experiment reads, and names that would be confused. */
  public Choices {
    experiments =
        or(experiments, usualExperiments(parameters.getOrDefault(Parameter.P, List.of())));
    boolean classic = experiments.contains(Experiment.CLASSIC);
    refuseUnread(
        experiments,
        "filters",
        "filters()",
        filters.stream().filter(each -> !(classic && readsSettings(each))).toList());
    refuseUnread(experiments, "hashes", "hashes()", hashes);
    refuseUnread(experiments, "scheme", "scheme()", schemes);
    for (Map.Entry<Parameter, List<Double>> entry : parameters.entrySet()) {
      refuseUnread(
          experiments, entry.getKey().toString(), entry.getKey().method(), entry.getValue());
    }
    refuseRepeats("filters", filters.stream().map(Subject::name).toList());
    refuseRepeats("hashes", hashes.stream().map(HashFunction::name).toList());
    refuseRepeats("keys", keys.stream().map(KeySource::name).toList());
  }

  List<Double> values(Parameter parameter) {
    return parameters.getOrDefault(parameter, List.of());
  }

  boolean has(Parameter parameter) {
    return !values(parameter).isEmpty();
  }

  static boolean readsSettings(Subject subject) {
    return subject.factory() instanceof Subject.BySetting;
  }

  static <T> List<T> or(List<T> chosen, List<T> usual) {
    return chosen.isEmpty() ? usual : chosen;
  }

  /** At tight rates the variation experiment would take hours, so there it must be asked for. */
  private static List<Experiment> usualExperiments(List<Double> rates) {
    boolean tight = rates.stream().anyMatch(p -> p < 1e-3);
    return Stream.of(Experiment.values())
        .filter(each -> !tight || each != Experiment.VARIATION)
        .toList();
  }

  private static void refuseUnread(
      List<Experiment> experiments, String option, String method, List<?> values) {
    if (!values.isEmpty() && experiments.stream().noneMatch(each -> each.reads(option))) {
      throw new IllegalArgumentException(
          "%s has no effect on %s. Drop it, or change experiments()."
              .formatted(method, experiments));
    }
  }

  private static void refuseRepeats(String option, List<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw new IllegalArgumentException(option + "() has the name " + name + " twice");
      }
    }
  }
}
