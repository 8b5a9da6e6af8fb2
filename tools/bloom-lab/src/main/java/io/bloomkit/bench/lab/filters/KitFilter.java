package io.bloomkit.bench.lab.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.HashedFilter;
import io.bloomkit.Shape;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.bench.lab.LabFilter;
import io.bloomkit.bench.lab.keys.Keys;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.scalable.ExpiringBloomFilter;
import io.bloomkit.scalable.ScalableBloomFilter;
import io.bloomkit.scalable.Scaling;
import java.time.Duration;
import java.time.InstantSource;
import java.util.OptionalInt;
import java.util.function.LongToDoubleFunction;

/** One of bloomkit's filters under test. Text keys enter by their hash, as a funnel's do. */
public final class KitFilter implements LabFilter {
  static final Funnel<CharSequence> TEXT = Funnels.stringFunnel(UTF_8);

  private final HashedFilter<Long> filter;
  private final LongToDoubleFunction model;
  private boolean[] results = {};
  private long acceptedRemoves;

  private KitFilter(HashedFilter<Long> filter, LongToDoubleFunction model) {
    this.filter = filter;
    this.model = model;
  }

  public static KitFilter standard(Shape shape, long seed) {
    return new KitFilter(
        StandardBloomFilter.create(Funnels.longFunnel(), shape, seed), shape::predictedFpp);
  }

  public static KitFilter classic(Shape shape, long seed) {
    return new KitFilter(
        StandardBloomFilter.create(Funnels.longFunnel(), shape, seed),
        held -> ExactRates.of(shape.bits(), held, shape.bitsSetPerKey()));
  }

  public static KitFilter counting(long keys, double fpp, long seed) {
    Layout layout = Sizing.paired(Cells.COUNTERS, keys, fpp);
    return new KitFilter(
        CountingBloomFilter.create(Funnels.longFunnel(), keys, fpp, seed),
        held -> layout.rate((double) held));
  }

  public static KitFilter scalable(long initialCapacity, double fpp, Scaling scaling, long seed) {
    ScalableBloomFilter<Long> filter =
        ScalableBloomFilter.create(
            Funnels.longFunnel(), initialCapacity, fpp, scaling.withSeed(seed));
    return new KitFilter(filter, held -> filter.expectedFpp());
  }

  public static KitFilter expiring(
      Duration window, long keysPerWindow, double fpp, InstantSource clock, long seed) {
    Scaling seeded = Scaling.defaults().withSeed(seed);
    ExpiringBloomFilter<Long> filter =
        ExpiringBloomFilter.create(Funnels.longFunnel(), window, keysPerWindow, fpp, clock, seeded);
    return new KitFilter(filter, held -> filter.expectedFpp());
  }

  /** Removes a range of keys from a counting filter. */
  public void remove(Keys keys, long first, long count) {
    CountingBloomFilter<Long> counting = (CountingBloomFilter<Long>) filter;
    keys.forEach(
        first,
        count,
        key -> acceptedRemoves += counting.removeLong(key) ? 1 : 0,
        key -> acceptedRemoves += counting.removeHash(TEXT.hash(key)) ? 1 : 0);
  }

  public long acceptedRemoves() {
    return acceptedRemoves;
  }

  /** Counts the counters of at least this value, in a counting filter's stored form. */
  public long countersFrom(int value) {
    byte[] file = ((CountingBloomFilter<Long>) filter).toByteArray();
    int end = file.length - Integer.BYTES;
    long count = 0;
    for (int i = end - (int) sizeInBytes(); i < end; i++) {
      count += ((file[i] & 15) >= value ? 1 : 0) + (((file[i] >> 4) & 15) >= value ? 1 : 0);
    }
    return count;
  }

  @Override
  public void put(String key) {
    filter.putHash(TEXT.hash(key));
  }

  @Override
  public boolean mightContain(String key) {
    return filter.mightContainHash(TEXT.hash(key));
  }

  @Override
  public void putLong(long key) {
    filter.putLong(key);
  }

  @Override
  public boolean mightContainLong(long key) {
    return filter.mightContainLong(key);
  }

  @Override
  public int countLongs(long[] keys, int length) {
    if (results.length < length) {
      results = new boolean[length];
    }
    return filter.mightContainLongs(keys, 0, length, results);
  }

  @Override
  public long sizeInBytes() {
    return filter.sizeInBytes();
  }

  @Override
  public double predictedFpp(long keys) {
    return model.applyAsDouble(keys);
  }

  @Override
  public OptionalInt stages() {
    return filter instanceof ScalableBloomFilter<?> scalable
        ? OptionalInt.of(scalable.stageCount())
        : OptionalInt.empty();
  }

  @Override
  public long saturatedCounters() {
    return filter instanceof CountingBloomFilter<?> counting ? counting.saturatedCounters() : 0;
  }
}
