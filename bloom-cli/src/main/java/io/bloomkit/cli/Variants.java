package io.bloomkit.cli;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.HashedFilter;
import io.bloomkit.Shape;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.cli.terminal.Heap;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.scalable.ScalableBloomFilter;
import io.bloomkit.scalable.Scaling;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** Names, sizes and makes the library's variants. */
final class Variants {
  /** The variants that the command can make. */
  static final List<Variant> BUILDABLE =
      List.of(Variant.STANDARD, Variant.COUNTING, Variant.SCALABLE);

  private Variants() {}

  static Variant named(String name) {
    for (Variant variant : BUILDABLE) {
      if (variant.name().equalsIgnoreCase(name)) {
        return variant;
      }
    }
    throw new TypeConversionException("'" + name + "' is not standard, counting or scalable");
  }

  static String name(Variant variant) {
    return variant.name().toLowerCase(Locale.ROOT);
  }

  static String whenToPick(Variant variant) {
    return switch (variant) {
      case COUNTING -> "keys must be removed again";
      case SCALABLE -> "the count may grow without bound";
      default -> "the count is known and keys are never removed";
    };
  }

  /** For a scalable filter, this is the size of a first stage that holds all the keys. */
  static long sizeInBytes(Variant variant, long keys, double fpp) {
    return switch (variant) {
      case COUNTING -> CountingBloomFilter.sizeInBytes(keys, fpp);
      case SCALABLE -> ScalableBloomFilter.sizeInBytes(keys, fpp, Scaling.defaults(), keys);
      default -> Shape.of(keys, fpp).sizeInBytes();
    };
  }

  static <T> HashedFilter<T> create(Variant variant, Funnel<T> funnel, long keys, double fpp) {
    Heap.require(sizeInBytes(variant, keys, fpp));
    return switch (variant) {
      case COUNTING -> CountingBloomFilter.create(funnel, keys, fpp);
      case SCALABLE -> ScalableBloomFilter.create(funnel, keys, fpp);
      default -> StandardBloomFilter.create(funnel, keys, fpp);
    };
  }
}
