package io.bloomkit.bench.lab.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.Funnel;
import io.bloomkit.PrimitiveSink;
import io.bloomkit.Shape;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.bench.lab.HashFunction;
import io.bloomkit.bench.lab.LabFilter;
import io.bloomkit.bench.lab.Subject;

/** The standard filter, with a hash plugged in as a user would plug it in. */
public record OwnHashFilter(StandardBloomFilter<String> filter) implements LabFilter {
  public static Subject subject(HashFunction hash) {
    Funnel<String> funnel =
        new Funnel<>() {
          @Override
          public void funnel(String key, PrimitiveSink into) {
            into.putString(key, UTF_8);
          }

          @Override
          public long hash(String key) {
            return hash.function().applyAsLong(key);
          }
        };
    return new Subject(
        hash.name(),
        (n, p, seed) ->
            new OwnHashFilter(StandardBloomFilter.create(funnel, Shape.of(n, p), seed)));
  }

  @Override
  public void put(String key) {
    filter.put(key);
  }

  @Override
  public boolean mightContain(String key) {
    return filter.mightContain(key);
  }

  @Override
  public long sizeInBytes() {
    return filter.sizeInBytes();
  }

  @Override
  public double predictedFpp(long keys) {
    return filter.shape().predictedFpp(keys);
  }
}
