package io.bloomkit.cli;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.HashedFilter;
import io.bloomkit.Shape;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.cli.terminal.Heap;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.scalable.ExpiringBloomFilter;
import io.bloomkit.scalable.ScalableBloomFilter;
import io.bloomkit.scalable.Scaling;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** Names, sizes and makes the library's variants. */
final class Variants {
  /** The variants that the command can make. */
  static final List<Variant> BUILDABLE =
      List.of(Variant.STANDARD, Variant.COUNTING, Variant.SCALABLE, Variant.EXPIRING);

  private Variants() {}

  static Variant named(String name) {
    for (Variant variant : BUILDABLE) {
      if (variant.name().equalsIgnoreCase(name)) {
        return variant;
      }
    }
    throw new TypeConversionException(
        "'" + name + "' is not standard, counting, scalable or expiring");
  }

  static String name(Variant variant) {
    return variant.name().toLowerCase(Locale.ROOT);
  }

  /** Returns the name with its article, such as "an expiring filter". */
  static String describe(Variant variant) {
    return (variant == Variant.EXPIRING ? "an " : "a ") + name(variant) + " filter";
  }

  static String whenToPick(Variant variant) {
    return switch (variant) {
      case COUNTING -> "keys must be removed again";
      case SCALABLE -> "the count may grow; a key then takes up to 3.3 times as much";
      case EXPIRING -> "keys should be forgotten after a time";
      default -> "the count is known and keys are never removed";
    };
  }

  /**
   * For a scalable filter, this is the size of a first stage that holds all the keys. For an
   * expiring one, it is the size when that many keys arrive evenly in each window.
   */
  static long sizeInBytes(Variant variant, long keys, double fpp) {
    return switch (variant) {
      case COUNTING -> CountingBloomFilter.sizeInBytes(keys, fpp);
      case SCALABLE -> ScalableBloomFilter.sizeInBytes(keys, fpp, Scaling.defaults(), keys);
      case EXPIRING -> ExpiringBloomFilter.sizeInBytes(keys, fpp);
      default -> Shape.of(keys, fpp).sizeInBytes();
    };
  }

  /** Only an expiring filter has a window. */
  static <T> HashedFilter<T> create(
      Variant variant, Funnel<T> funnel, long keys, double fpp, @Nullable Duration window) {
    Heap.require(sizeInBytes(variant, keys, fpp));
    return switch (variant) {
      case COUNTING -> CountingBloomFilter.create(funnel, keys, fpp);
      case SCALABLE -> ScalableBloomFilter.create(funnel, keys, fpp);
      case EXPIRING ->
          ExpiringBloomFilter.create(funnel, Objects.requireNonNull(window), keys, fpp);
      default -> StandardBloomFilter.create(funnel, keys, fpp);
    };
  }
}
