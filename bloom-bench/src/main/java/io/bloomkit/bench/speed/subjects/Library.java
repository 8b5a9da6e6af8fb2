package io.bloomkit.bench.speed.subjects;

import io.bloomkit.BloomFilter;
import io.bloomkit.Shape;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.interop.ForeignFilters;
import io.bloomkit.scalable.ExpiringBloomFilter;
import io.bloomkit.scalable.ScalableBloomFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Everything that can be timed: our variants, and the peers that each is compared with. */
public enum Library {
  STANDARD,
  CLASSIC,
  COUNTING,
  SCALABLE,
  /** Its size is that of one slice, so a window has four times as many keys. */
  EXPIRING,
  /** A standard filter in a mapped file. */
  MAPPED,
  /** A file of Guava's, opened with bloom-interop. */
  GUAVA_FILE,
  /** A cache guard in a flood of misses. */
  GUARD,
  /** The same, without its checks. */
  TRUSTING_GUARD,
  GUAVA,
  DATASKETCHES,
  SPARK,
  PARQUET,
  HADOOP,
  COMMONS,
  GUAVA_CHAIN,
  GUAVA_SLICES,
  FLOOR;

  /** Below this rate Parquet needs far more memory than the others, and is left out. */
  private static final double PARQUET_MIN_FPP = 1e-3;

  public List<Library> peers(double fpp) {
    return switch (this) {
      case STANDARD, CLASSIC ->
          fpp < PARQUET_MIN_FPP
              ? List.of(GUAVA, DATASKETCHES, SPARK)
              : List.of(GUAVA, DATASKETCHES, SPARK, PARQUET);
      case COUNTING -> List.of(HADOOP, COMMONS);
      case SCALABLE -> List.of(GUAVA_CHAIN);
      case EXPIRING -> List.of(GUAVA_SLICES);
      case MAPPED -> List.of(STANDARD);
      case GUAVA_FILE -> List.of(GUAVA);
      case GUARD -> List.of(TRUSTING_GUARD);
      default -> List.of();
    };
  }

  /** Returns an empty filter for {@code keys} keys, which a chain reaches by growing. */
  public Subject create(KeyType type, int keys, double fpp, int growth) {
    int initial = Math.max(1, keys / growth);
    return switch (this) {
      case STANDARD -> new Ours(BloomFilter.create(type.funnel(), keys, fpp));
      case CLASSIC -> new Ours(StandardBloomFilter.create(type.funnel(), Shape.classic(keys, fpp)));
      case COUNTING -> new Ours(CountingBloomFilter.create(type.funnel(), keys, fpp));
      case SCALABLE -> new Ours(ScalableBloomFilter.create(type.funnel(), initial, fpp));
      case EXPIRING ->
          SlicedClock.afterOneWindow(
              type,
              keys,
              clock ->
                  new Ours(
                      ExpiringBloomFilter.create(
                          type.funnel(), SlicedClock.WINDOW, 4L * keys, fpp, clock)));
      case GUAVA_SLICES ->
          SlicedClock.afterOneWindow(
              type, keys, clock -> new Peers.GuavaSlices(type, keys, fpp, clock));
      case MAPPED -> Ours.mapped(BloomFilter.create(type.funnel(), keys, fpp));
      case GUAVA_FILE -> new Ours(guavaFile(type, keys, fpp));
      case GUARD -> new Guard(CacheGuard.create(type.funnel(), keys, fpp));
      case TRUSTING_GUARD ->
          new Guard(CacheGuard.create(type.funnel(), keys, fpp).checksPerSecond(0));
      case GUAVA -> new Peers.Guava(type, keys, fpp);
      case DATASKETCHES -> new Peers.DataSketches(keys, fpp);
      case SPARK -> new Peers.Spark(keys, fpp);
      case PARQUET -> new Peers.Parquet(keys, fpp);
      case HADOOP -> new CountingPeers.Hadoop(keys, fpp);
      case COMMONS -> new CountingPeers.Commons(type, keys, fpp);
      case GUAVA_CHAIN -> new Peers.GuavaChain(type, initial, fpp);
      case FLOOR -> new Peers.Floor(Shape.of(keys, fpp).sizeInBytes());
    };
  }

  private static BloomFilter<Object> guavaFile(KeyType type, int keys, double fpp) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      Peers.guava(type, keys, fpp).writeTo(bytes);
      return ForeignFilters.readFrom(new ByteArrayInputStream(bytes.toByteArray()), type.funnel());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
