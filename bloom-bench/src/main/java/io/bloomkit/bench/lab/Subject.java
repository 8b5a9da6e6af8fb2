package io.bloomkit.bench.lab;

import io.bloomkit.Shape;
import java.util.List;

/** A kind of filter to measure, under the name that tables and plots give it. */
public record Subject(String name, Factory factory) {
  /** Makes empty filters. Several threads call it at once. */
  @FunctionalInterface
  public interface Factory {
    /** A filter may ignore the seed: each one also gets keys of its own. */
    LabFilter create(long expectedKeys, double fpp, long seed);
  }

  /** The standard filter. */
  public static final Subject STANDARD =
      new Subject("standard", (n, p, seed) -> KitFilter.standard(Shape.of(n, p), seed));

  /** The standard filter in the classic layout. */
  public static final Subject CLASSIC =
      new Subject("classic", (n, p, seed) -> KitFilter.standard(Shape.classic(n, p), seed));

  /** The counting filter. */
  public static final Subject COUNTING = new Subject("counting", KitFilter::counting);

  /** The scalable filter. It starts at a fifth of the expected keys, so that it has to grow. */
  public static final Subject SCALABLE =
      new Subject("scalable", (n, p, seed) -> KitFilter.scalable((n + 4) / 5, p, seed));

  /** Guava's filter. */
  public static final Subject GUAVA = new Subject("Guava", (n, p, seed) -> Peers.guava(n, p));

  /** The filter of Apache DataSketches. */
  public static final Subject DATASKETCHES = new Subject("DataSketches", Peers::dataSketches);

  /** Spark's filter. */
  public static final Subject SPARK = new Subject("Spark", (n, p, seed) -> Peers.spark(n, p));

  /** Parquet's split-block filter. */
  public static final Subject PARQUET = new Subject("Parquet", (n, p, seed) -> Peers.parquet(n, p));

  /** The filters of this library. */
  public static final List<Subject> BLOOMKIT = List.of(STANDARD, COUNTING, SCALABLE, CLASSIC);

  /** The filters of other libraries. */
  public static final List<Subject> PEERS = List.of(GUAVA, DATASKETCHES, SPARK, PARQUET);
}
