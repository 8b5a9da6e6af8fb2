package io.bloomkit.bench.lab;

import io.bloomkit.Shape;
import io.bloomkit.bench.lab.filters.KitFilter;
import io.bloomkit.bench.lab.filters.Peers;
import io.bloomkit.scalable.Scaling;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * A kind of filter to measure.
 *
 * @param name what tables and plots call it
 * @param claim what it promises, and is judged by
 */
public record Subject(String name, Factory factory, Claim claim) {
  /** Makes empty filters. Several threads call it at once. */
  @FunctionalInterface
  public interface Factory {
    /** A filter may ignore the seed: each one also gets keys of its own. */
    LabFilter create(long expectedKeys, double fpp, long seed);

    /** The lab calls this one. */
    default LabFilter create(Setting setting, long seed) {
      return create(setting.n(), setting.p(), seed);
    }
  }

  /**
   * Makes empty filters from a seed and all of a point's settings, such as its m and k. A subject
   * with such a factory also joins the classic experiment.
   */
  public record BySetting(BiFunction<Setting, Long, LabFilter> maker) implements Factory {
    @Override
    public LabFilter create(Setting setting, long seed) {
      return maker.apply(setting, seed);
    }

    @Override
    public LabFilter create(long expectedKeys, double fpp, long seed) {
      Setting blank = new Setting(Experiment.REQUESTED, "", "", Map.of(), Map.of());
      return create(blank.with(Parameter.N, (double) expectedKeys).with(Parameter.P, fpp), seed);
    }
  }

  /** The standard filter. */
  public static final Subject STANDARD =
      fixedSize("standard", (n, p, seed) -> KitFilter.standard(Shape.of(n, p), seed));

  /** The standard filter in the classic layout. */
  public static final Subject CLASSIC =
      fixedSize("classic", (n, p, seed) -> KitFilter.classic(Shape.classic(n, p), seed));

  /** The counting filter. */
  public static final Subject COUNTING = fixedSize("counting", KitFilter::counting);

  /** The scalable filter. It starts at a fifth of the expected keys, so that it has to grow. */
  public static final Subject SCALABLE =
      new Subject(
          "scalable", (n, p, seed) -> KitFilter.scalable((n + 4) / 5, p, Scaling.defaults(), seed));

  /** Guava's filter. */
  public static final Subject GUAVA = fixedSize("Guava", (n, p, seed) -> Peers.guava(n, p));

  /** The filter of Apache DataSketches. */
  public static final Subject DATASKETCHES = fixedSize("DataSketches", Peers::dataSketches);

  /** Spark's filter. */
  public static final Subject SPARK = fixedSize("Spark", (n, p, seed) -> Peers.spark(n, p));

  /** Parquet's split-block filter. */
  public static final Subject PARQUET = fixedSize("Parquet", (n, p, seed) -> Peers.parquet(n, p));

  /** The filters of this library. */
  public static final List<Subject> BLOOMKIT = List.of(STANDARD, COUNTING, SCALABLE, CLASSIC);

  /** The filters of other libraries. */
  public static final List<Subject> PEERS = List.of(GUAVA, DATASKETCHES, SPARK, PARQUET);

  /** Makes a subject that claims to keep the requested rate at any load. */
  public Subject(String name, Factory factory) {
    this(name, factory, Claim.AT_MOST_P);
  }

  private static Subject fixedSize(String name, Factory factory) {
    return new Subject(name, factory, Claim.FIXED_SIZE);
  }
}
