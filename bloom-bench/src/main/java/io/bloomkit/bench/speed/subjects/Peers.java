package io.bloomkit.bench.speed.subjects;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.XxHash;

/** The peers of the standard and the scalable filter, and the floor under them all. */
final class Peers {
  @SuppressWarnings("NullAway") // Guava passes null only to funnels of a nullable type.
  private static final Funnel<KeyType.Order> ORDERS =
      (order, into) ->
          into.putLong(order.id()).putInt(order.region()).putString(order.customer(), UTF_8);

  private Peers() {}

  @SuppressWarnings("unchecked") // Each funnel sees only the keys of its own type.
  static BloomFilter<Object> guava(KeyType type, long keys, double fpp) {
    Funnel<?> funnel =
        switch (type) {
          case LONG -> Funnels.longFunnel();
          case NAME, WORD, EMAIL, URL -> Funnels.stringFunnel(UTF_8);
          case BYTES -> Funnels.byteArrayFunnel();
          case RECORD -> ORDERS;
        };
    return BloomFilter.create((Funnel<Object>) funnel, keys, fpp);
  }

  /** A peer that boxes its longs. */
  private abstract static class Boxing extends Subject {
    @Override
    final void put(long key) {
      put((Object) key);
    }

    @Override
    final boolean has(long key) {
      return has((Object) key);
    }
  }

  static final class Guava extends Boxing implements Subject.Counted {
    private final BloomFilter<Object> filter;

    Guava(KeyType type, long keys, double fpp) {
      filter = guava(type, keys, fpp);
    }

    @Override
    void put(Object key) {
      filter.put(key);
    }

    @Override
    boolean has(Object key) {
      return filter.mightContain(key);
    }

    @Override
    public long bytes() {
      return filter.serializedSize();
    }

    @Override
    public long count() {
      return filter.approximateElementCount();
    }
  }

  /** The scalable filter's default chain, made of Guava filters, with no thread safety. */
  static final class GuavaChain extends Boxing {
    private static final int SMALL_STAGE_BYTES = 128 << 10;
    private static final double TIGHTENING = 0.85;

    private final KeyType type;
    private final List<BloomFilter<Object>> stages = new ArrayList<>();
    private long nextCapacity;
    private double nextFpp;
    private long room;

    GuavaChain(KeyType type, long initialCapacity, double fpp) {
      this.type = type;
      this.nextCapacity = initialCapacity;
      this.nextFpp = fpp * (1 - TIGHTENING);
    }

    @Override
    void put(Object key) {
      if (has(key)) {
        return;
      }
      if (room == 0) {
        stages.add(guava(type, nextCapacity, nextFpp));
        room = nextCapacity;
        nextCapacity *= stages.get(stages.size() - 1).serializedSize() < SMALL_STAGE_BYTES ? 8 : 2;
        nextFpp *= TIGHTENING;
      }
      room--;
      stages.get(stages.size() - 1).put(key);
    }

    @Override
    boolean has(Object key) {
      for (int i = stages.size() - 1; i >= 0; i--) {
        if (stages.get(i).mightContain(key)) {
          return true;
        }
      }
      return false;
    }

    @Override
    public long bytes() {
      return stages.stream().mapToLong(BloomFilter::serializedSize).sum();
    }
  }

  /** An expiring filter's five slices, made of Guava filters, with no thread safety or growth. */
  static final class GuavaSlices extends Boxing {
    private final KeyType type;
    private final int keysPerSlice;
    private final double fpp;
    private final InstantSource clock;
    private final List<BloomFilter<Object>> slices = new ArrayList<>();
    private long sliceEnd;

    /** Keeps the JIT from dropping the search. */
    long renewals;

    GuavaSlices(KeyType type, int keysPerSlice, double fpp, InstantSource clock) {
      this.type = type;
      this.keysPerSlice = keysPerSlice;
      this.fpp = fpp;
      this.clock = clock;
    }

    @Override
    void put(Object key) {
      long now = clock.millis();
      if (now >= sliceEnd) {
        sliceEnd = (now / SlicedClock.SLICE_MILLIS + 1) * SlicedClock.SLICE_MILLIS;
        slices.add(0, guava(type, keysPerSlice, fpp / 5));
      }
      // Like ours, it finds out whether the key is new, and renews it either way.
      if (slices.get(0).put(key) && inSlicesFrom(1, key)) {
        renewals++;
      }
    }

    /** No slice expires during a benchmark, so it is spared even the look at the clock. */
    @Override
    boolean has(Object key) {
      return inSlicesFrom(0, key);
    }

    private boolean inSlicesFrom(int first, Object key) {
      for (int i = first; i < slices.size(); i++) {
        if (slices.get(i).mightContain(key)) {
          return true;
        }
      }
      return false;
    }

    @Override
    public long bytes() {
      return slices.stream().mapToLong(BloomFilter::serializedSize).sum();
    }
  }

  static final class DataSketches extends Subject {
    private final org.apache.datasketches.filters.bloomfilter.BloomFilter filter;

    DataSketches(long keys, double fpp) {
      filter = BloomFilterBuilder.createByAccuracy(keys, fpp, 0);
    }

    @Override
    void put(long key) {
      filter.update(key);
    }

    @Override
    void put(Object key) {
      filter.update(KeyType.toBytes(key));
    }

    @Override
    boolean has(long key) {
      return filter.query(key);
    }

    @Override
    boolean has(Object key) {
      return filter.query(KeyType.toBytes(key));
    }

    @Override
    public long bytes() {
      return filter.getCapacity() / 8;
    }
  }

  static final class Spark extends Subject {
    private final org.apache.spark.util.sketch.BloomFilter filter;

    Spark(long keys, double fpp) {
      filter = org.apache.spark.util.sketch.BloomFilter.create(keys, fpp);
    }

    @Override
    void put(long key) {
      filter.putLong(key);
    }

    @Override
    void put(Object key) {
      filter.putBinary(KeyType.toBytes(key));
    }

    @Override
    boolean has(long key) {
      return filter.mightContainLong(key);
    }

    @Override
    boolean has(Object key) {
      return filter.mightContainBinary(KeyType.toBytes(key));
    }

    @Override
    public long bytes() {
      return filter.bitSize() / 8;
    }
  }

  static final class Parquet extends Subject {
    /** Calling the hash directly saves wrapping each key in a Binary. */
    private static final XxHash HASH = new XxHash();

    private final BlockSplitBloomFilter filter;

    Parquet(long keys, double fpp) {
      filter =
          new BlockSplitBloomFilter(
              BlockSplitBloomFilter.optimalNumOfBits(keys, fpp) / 8,
              BlockSplitBloomFilter.UPPER_BOUND_BYTES);
    }

    @Override
    void put(long key) {
      filter.insertHash(filter.hash(key));
    }

    @Override
    void put(Object key) {
      filter.insertHash(HASH.hashBytes(KeyType.toBytes(key)));
    }

    @Override
    boolean has(long key) {
      return filter.findHash(filter.hash(key));
    }

    @Override
    boolean has(Object key) {
      return filter.findHash(HASH.hashBytes(KeyType.toBytes(key)));
    }

    @Override
    public long bytes() {
      return filter.getBitsetSize();
    }
  }

  /** No filter: one bare random load for each key, from an array of the filter's size. */
  static final class Floor extends Subject {
    private final long[] words;

    Floor(long bytes) {
      words = new long[(int) (bytes / Long.BYTES)];
    }

    @Override
    public Subject filled(KeyType type, int count) {
      return this;
    }

    @Override
    void put(long key) {
      words[index(key)] = key;
    }

    @Override
    void put(Object key) {
      put(key.hashCode() * 0x9e3779b97f4a7c15L);
    }

    @Override
    boolean has(long key) {
      return words[index(key)] < 0;
    }

    @Override
    boolean has(Object key) {
      return has(key.hashCode() * 0x9e3779b97f4a7c15L);
    }

    private int index(long key) {
      return (int) (((key >>> 32) * words.length) >>> 32);
    }

    @Override
    public long bytes() {
      return (long) words.length * Long.BYTES;
    }
  }
}
