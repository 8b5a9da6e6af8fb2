package io.bloomkit.cli;

import io.bloomkit.Funnel;
import io.bloomkit.HashedFilter;
import io.bloomkit.Shape;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.cli.terminal.Heap;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.scalable.ScalableBloomFilter;
import io.bloomkit.scalable.Scaling;
import java.io.IOException;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** The filters that the command can make. */
enum Variant {
  STANDARD("the count is known and keys are never removed"),
  COUNTING("keys must be removed again"),
  SCALABLE("the count may grow without bound");

  final String whenToPick;

  Variant(String whenToPick) {
    this.whenToPick = whenToPick;
  }

  static Variant named(String name) {
    try {
      return valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException("'" + name + "' is not standard, counting or scalable");
    }
  }

  /** For a scalable filter, this is the size of a first stage that holds all the keys. */
  long sizeInBytes(long keys, double fpp) {
    return switch (this) {
      case STANDARD -> Shape.of(keys, fpp).sizeInBytes();
      case COUNTING -> CountingBloomFilter.sizeInBytes(keys, fpp);
      case SCALABLE -> ScalableBloomFilter.sizeInBytes(keys, fpp, Scaling.defaults(), keys);
    };
  }

  <T> HashedFilter<T> create(Funnel<T> funnel, long keys, double fpp) throws IOException {
    return Heap.allocate(
        sizeInBytes(keys, fpp),
        () ->
            switch (this) {
              case STANDARD -> StandardBloomFilter.create(funnel, keys, fpp);
              case COUNTING -> CountingBloomFilter.create(funnel, keys, fpp);
              case SCALABLE -> ScalableBloomFilter.create(funnel, keys, fpp);
            });
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
