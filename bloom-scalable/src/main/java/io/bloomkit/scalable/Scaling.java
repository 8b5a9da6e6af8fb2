package io.bloomkit.scalable;

import io.bloomkit.internal.format.Growth;
import io.bloomkit.internal.format.Header;

/** The settings of a {@link ScalableBloomFilter} beyond capacity and rate. Immutable. */
public final class Scaling {
  private static final Scaling DEFAULTS =
      new Scaling(Growth.bySize(Long.MAX_VALUE), Header.DEFAULT_SEED);

  final Growth growth;
  final long seed;

  private Scaling(Growth growth, long seed) {
    this.growth = growth;
    this.seed = seed;
  }

  /**
   * Returns the defaults. Each stage is as large as a memory bound allows, which at a rate of 1% is
   * 48 bits a key. From eight million keys on, the capacity at most doubles. The tightening ratio
   * is 0.85, there is no memory ceiling, and the seed is 0.
   */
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
    Growth.checkFactor(factor);
    return new Scaling(new Growth(factor, growth.tightening(), growth.maxBytes()), seed);
  }

  /**
   * Sets each stage's rate as a multiple of the one before. A larger ratio makes early stages
   * dearer and late ones cheaper. Unless it has been set too, the growth factor becomes 4.
   *
   * @throws IllegalArgumentException unless it is from 0.1 to 0.99
   */
  public Scaling withTighteningRatio(double ratio) {
    double factor = growth.factor() == Growth.BY_SIZE ? 4 : growth.factor();
    return new Scaling(new Growth(factor, ratio, growth.maxBytes()), seed);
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

  @Override
  public String toString() {
    return "growth %s, tightening %s, %s, seed %s"
        .formatted(
            growth.factor() == Growth.BY_SIZE ? "default" : growth.factor(),
            growth.tightening(),
            growth.maxBytes() == Long.MAX_VALUE
                ? "no ceiling"
                : "at most " + growth.maxBytes() + " bytes",
            seed);
  }
}
