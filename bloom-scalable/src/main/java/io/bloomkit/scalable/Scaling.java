package io.bloomkit.scalable;

import io.bloomkit.internal.format.Growth;
import io.bloomkit.internal.format.Header;

/** The settings of a {@link ScalableBloomFilter} beyond capacity and rate. Immutable. */
public final class Scaling {
  private static final Scaling DEFAULTS =
      new Scaling(new Growth(4, 0.85, Long.MAX_VALUE), Header.DEFAULT_SEED);

  final Growth growth;
  final long seed;

  private Scaling(Growth growth, long seed) {
    this.growth = growth;
    this.seed = seed;
  }

  /** Returns growth factor 4, tightening ratio 0.85, no memory ceiling and seed 0. */
  public static Scaling defaults() {
    return DEFAULTS;
  }

  /**
   * Sets each stage's capacity as a multiple of the one before. A larger factor means fewer stages
   * and faster calls, but more unused memory just after a stage is added.
   *
   * @throws IllegalArgumentException unless it is from 1.25 to 64
   */
  public Scaling withGrowthFactor(double factor) {
    return new Scaling(new Growth(factor, growth.tightening(), growth.maxBytes()), seed);
  }

  /**
   * Sets each stage's rate as a multiple of the one before. A larger ratio makes early stages
   * dearer and late ones cheaper.
   *
   * @throws IllegalArgumentException unless it is from 0.1 to 0.99
   */
  public Scaling withTighteningRatio(double ratio) {
    return new Scaling(new Growth(growth.factor(), ratio, growth.maxBytes()), seed);
  }

  /**
   * Sets a ceiling on {@link ScalableBloomFilter#sizeInBytes}. The last stage is cut to fit.
   *
   * @throws IllegalArgumentException if it is below 64
   */
  public Scaling withMaxBytes(long maxBytes) {
    return new Scaling(new Growth(growth.factor(), growth.tightening(), maxBytes), seed);
  }

  /** Sets the seed. Filters with different seeds have independent false positives. */
  public Scaling withSeed(long seed) {
    return new Scaling(growth, seed);
  }
}
