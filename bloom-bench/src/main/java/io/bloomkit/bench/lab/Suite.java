package io.bloomkit.bench.lab;

import static io.bloomkit.bench.lab.Subject.CLASSIC;
import static io.bloomkit.bench.lab.Subject.COUNTING;
import static io.bloomkit.bench.lab.Subject.DATASKETCHES;
import static io.bloomkit.bench.lab.Subject.GUAVA;
import static io.bloomkit.bench.lab.Subject.PARQUET;
import static io.bloomkit.bench.lab.Subject.SCALABLE;
import static io.bloomkit.bench.lab.Subject.SPARK;
import static io.bloomkit.bench.lab.Subject.STANDARD;

import io.bloomkit.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Lists the points of each experiment, with its defaults where the user chose nothing. */
final class Suite {
  private static final int MAX_POINTS = 10_000;
  private static final List<Double> RATES = List.of(1e-1, 1e-2, 1e-3, 1e-4);
  private static final List<Double> TIGHT_RATES = List.of(1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7);
  private static final List<Double> ONE_PERCENT = List.of(0.01);
  private static final List<Double> LOADS = List.of(0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 6.0);

  /** Stages grow fourfold, so they are full at 1, 5, 21 and 85 times the first one's capacity. */
  private static final List<Double> STAGE_LOADS =
      List.of(0.7, 1.0, 1.1, 2.0, 3.5, 5.0, 5.5, 10.0, 15.0, 21.0, 23.0, 40.0, 60.0, 85.0, 93.0);

  private static final List<Integer> TURNOVERS = List.of(0, 1, 2, 4, 8, 16);
  private static final List<Integer> ILLEGAL_REMOVES = List.of(1, 2, 4, 8, 16);
  private static final int TINY = 100;

  private final Lab lab;
  private final List<Point> points = new ArrayList<>();

  Suite(Lab lab) {
    this.lab = lab;
  }

  List<Point> points() {
    List<Experiment> experiments = or(lab.experiments, List.of(Experiment.values()));
    refuseUnused(experiments, "filters", lab.filters);
    refuseUnused(experiments, "hashes", lab.hashes);
    refuseUnused(experiments, "p", lab.p);
    refuseUnused(experiments, "m", lab.m);
    refuseUnused(experiments, "bits-per-key", lab.bitsPerKey);
    refuseUnused(experiments, "k", lab.k);
    refuseUnused(experiments, "load", lab.load);
    refuseRepeats("filters", lab.filters.stream().map(Subject::name).toList());
    refuseRepeats("hashes", lab.hashes.stream().map(HashFunction::name).toList());
    refuseRepeats("keys", lab.keys.stream().map(KeySource::name).toList());
    for (Experiment experiment : experiments) {
      List<KeySource> usual =
          experiment == Experiment.HASH
              ? List.of(KeySource.SEQUENTIAL, KeySource.URL, KeySource.CODES)
              : List.of(KeySource.SEQUENTIAL);
      for (KeySource source : or(lab.keys, usual)) {
        for (long n : capacities(experiment, source)) {
          new Grid(experiment, source, n).addPoints();
        }
      }
    }
    return points;
  }

  /** Default capacities shrink to leave half of a small key file for probes. */
  private List<Long> capacities(Experiment experiment, KeySource source) {
    if (!lab.n.isEmpty()) {
      return lab.n.stream().map(Double::longValue).toList();
    }
    List<Integer> usual =
        switch (experiment) {
          case REQUESTED -> List.of(TINY, 50_000);
          case HASH -> List.of(50_000);
          case SCALABLE -> List.of(1000);
          case LOAD, CLASSIC, MEMORY, COUNTING -> List.of(10_000);
        };
    double keysPerCapacity =
        switch (experiment) {
          case LOAD, SCALABLE -> Collections.max(loads(experiment));
          case COUNTING ->
              1 + Math.max(Collections.max(TURNOVERS), Collections.max(ILLEGAL_REMOVES));
          case REQUESTED, CLASSIC, MEMORY, HASH -> 1;
        };
    long most = Math.max(1, (long) ((double) source.size() / 2 / keysPerCapacity));
    return usual.stream().map(n -> Math.min(n, most)).distinct().toList();
  }

  private List<Double> loads(Experiment experiment) {
    return or(lab.load, experiment == Experiment.LOAD ? LOADS : STAGE_LOADS);
  }

  private static void refuseUnused(List<Experiment> experiments, String option, List<?> values) {
    if (!values.isEmpty() && experiments.stream().noneMatch(each -> each.uses(option))) {
      throw new IllegalArgumentException(
          "--"
              + option
              + " has no effect on "
              + experiments
              + ". Drop it, or change --experiment.");
    }
  }

  private static void refuseRepeats(String option, List<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw new IllegalArgumentException("--" + option + " has the name " + name + " twice");
      }
    }
  }

  private static <T> List<T> or(List<T> chosen, List<T> usual) {
    return chosen.isEmpty() ? usual : chosen;
  }

  /** The points of one experiment, key source and capacity. */
  private final class Grid {
    private final Experiment experiment;
    private final KeySource source;
    private final long n;

    Grid(Experiment experiment, KeySource source, long n) {
      this.experiment = experiment;
      this.source = source;
      this.n = n;
    }

    void addPoints() {
      switch (experiment) {
        case REQUESTED -> {
          // Tight rates take billions of probes, which only numeric keys make quickly.
          boolean tight = n <= TINY && !source.isText();
          sweep(
              or(
                  lab.filters,
                  List.of(STANDARD, COUNTING, SCALABLE, GUAVA, DATASKETCHES, SPARK, PARQUET)),
              tight ? TIGHT_RATES : RATES,
              List.of(1.0));
        }
        case LOAD ->
            sweep(
                or(lab.filters, List.of(STANDARD, COUNTING, SCALABLE, GUAVA)),
                ONE_PERCENT,
                loads(experiment));
        case MEMORY ->
            sweep(
                or(lab.filters, List.of(STANDARD, COUNTING, SCALABLE, CLASSIC, PARQUET)),
                RATES,
                List.of(1.0));
        case SCALABLE ->
            sweep(
                List.of(new Subject(SCALABLE.name(), KitFilter::scalable)),
                ONE_PERCENT,
                loads(experiment));
        case HASH ->
            sweep(
                or(lab.hashes, HashFunction.BUILT_IN).stream().map(HashFunction::subject).toList(),
                List.of(1e-3),
                List.of(1.0));
        case CLASSIC -> classic();
        case COUNTING -> or(lab.p, ONE_PERCENT).forEach(this::counting);
      }
    }

    private void sweep(List<Subject> subjects, List<Double> usualRates, List<Double> loads) {
      for (Subject subject : subjects) {
        for (double p : or(lab.p, usualRates)) {
          for (double load : loads) {
            boolean overfull =
                experiment == Experiment.LOAD && load > 1 && !subject.equals(SCALABLE);
            add(
                subject,
                new Setting(experiment, subject.name(), source.name(), n, p, 0, 0, load, 0, 0),
                overfull ? Claim.AS_PREDICTED : Claim.AT_MOST_P);
          }
        }
      }
    }

    private void classic() {
      Set<Long> sizes = new TreeSet<>();
      lab.m.forEach(m -> sizes.add(m.longValue()));
      lab.bitsPerKey.forEach(bits -> sizes.add(size(bits)));
      if (sizes.isEmpty()) {
        DoubleStream.of(8, 10, 16).forEach(bits -> sizes.add(size(bits)));
        if (lab.k.isEmpty()) {
          DoubleStream.of(4, 6, 12, 14, 18)
              .forEach(bits -> classic(size(bits), Theory.bestK(bits)));
        }
      }
      for (long m : sizes) {
        int mostK =
            (int) Math.min(255, 2 + Math.round(1.3 * Theory.bestK((double) m / (double) n)));
        or(lab.k, IntStream.rangeClosed(1, mostK).asDoubleStream().boxed().toList())
            .forEach(k -> classic(m, k.intValue()));
      }
    }

    private long size(double bitsPerKey) {
      return Math.max(1, Math.round(bitsPerKey * (double) n));
    }

    private void classic(long m, int k) {
      double textbook = Theory.classicRate((double) m / (double) n, k);
      if (textbook < Lab.MIN_RATE) {
        throw new IllegalArgumentException(
            ("n=%s m=%s k=%s has a rate below %s, too low to measure."
                    + " Lower --m, --bits-per-key or --k.")
                .formatted(n, m, k, Numbers.brief(Lab.MIN_RATE)));
      }
      String name = CLASSIC.name();
      add(
          new Subject(name, (keys, p, seed) -> KitFilter.standard(Shape.classic(n, m, k), seed)),
          new Setting(experiment, name, source.name(), n, textbook, m, k, 1, 0, 0),
          Claim.AS_PREDICTED);
    }

    private void counting(double p) {
      for (Churn churn : Churn.values()) {
        boolean illegal = churn == Churn.ILLEGAL_REMOVES;
        for (int times : illegal ? ILLEGAL_REMOVES : TURNOVERS) {
          int turnover = illegal ? 0 : times;
          Setting setting =
              new Setting(
                  experiment,
                  churn.label,
                  source.name(),
                  n,
                  p,
                  0,
                  0,
                  1,
                  turnover,
                  times - turnover);
          add(setting, Claim.AT_MOST_P, true, (keys, seed) -> churn.build(setting, keys, seed));
        }
      }
    }

    private void add(Subject subject, Setting setting, Claim claim) {
      boolean ours = Subject.BLOOMKIT.contains(subject) || !experiment.uses("filters");
      add(
          setting,
          claim,
          ours,
          (keys, seed) -> {
            LabFilter filter = subject.factory().create(n, setting.p(), seed);
            keys.put(filter, 0, setting.members());
            return filter;
          });
    }

    private void add(Setting setting, Claim claim, boolean ours, Point.Builder builder) {
      if (points.size() == MAX_POINTS) {
        throw new IllegalArgumentException(
            "the options make more than " + MAX_POINTS + " points. Shorten their lists.");
      }
      boolean text = source.isText() || experiment == Experiment.HASH;
      double cacheMisses = setting.members() > 2_000_000 ? 3 : 1;
      double nanos = ((ours ? 10 : 35) + (text ? 50 : 0)) * cacheMisses;
      Point point = new Point(setting, source, claim, nanos, builder);
      long needed = 2 * setting.firstProbe();
      if (needed > source.size()) {
        throw new IllegalArgumentException(
            ("%s has %s distinct keys, but %s needs %s, half of them as probes."
                    + " Lower --n, or give more keys.")
                .formatted(
                    source.name(), Numbers.count(source.size()), point, Numbers.count(needed)));
      }
      points.add(point);
    }
  }
}
