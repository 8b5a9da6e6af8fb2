package io.bloomkit.bench.speed.subjects;

import io.bloomkit.Funnel;
import java.nio.ByteBuffer;
import org.apache.commons.collections4.bloomfilter.ArrayCountingBloomFilter;
import org.apache.commons.collections4.bloomfilter.CellExtractor;
import org.apache.commons.collections4.bloomfilter.EnhancedDoubleHasher;
import org.apache.commons.collections4.bloomfilter.IndexExtractor;
import org.apache.commons.collections4.bloomfilter.Shape;
import org.apache.hadoop.util.bloom.CountingBloomFilter;
import org.apache.hadoop.util.bloom.Key;
import org.apache.hadoop.util.hash.Hash;

/** The peers of the counting filter, at the textbook size. Neither is thread-safe. */
final class CountingPeers {
  private CountingPeers() {}

  static final class Hadoop extends Subject implements Subject.Removing {
    private final Shape shape;
    private final CountingBloomFilter filter;

    Hadoop(int keys, double fpp) {
      shape = Shape.fromNP(keys, fpp);
      filter =
          new CountingBloomFilter(
              shape.getNumberOfBits(), shape.getNumberOfHashFunctions(), Hash.MURMUR_HASH);
    }

    private static Key key(long key) {
      return new Key(ByteBuffer.allocate(Long.BYTES).putLong(key).array());
    }

    @Override
    void put(long key) {
      filter.add(key(key));
    }

    @Override
    void put(Object key) {
      filter.add(new Key(KeyType.toBytes(key)));
    }

    @Override
    boolean has(long key) {
      return filter.membershipTest(key(key));
    }

    @Override
    boolean has(Object key) {
      return filter.membershipTest(new Key(KeyType.toBytes(key)));
    }

    @Override
    public void remove(long key) {
      filter.delete(key(key));
    }

    @Override
    public long bytes() {
      return shape.getNumberOfBits() / 2;
    }
  }

  /**
   * Commons has no hash of its own, so it gets ours. Its merge(Hasher) slows with the filter's
   * size; adding cells does not, so that is what is timed.
   */
  static final class Commons extends Subject implements Subject.Removing {
    private final Funnel<Object> funnel;
    private final Shape shape;
    private final ArrayCountingBloomFilter filter;

    Commons(KeyType type, int keys, double fpp) {
      funnel = type.funnel();
      shape = Shape.fromNP(keys, fpp);
      filter = new ArrayCountingBloomFilter(shape);
    }

    private IndexExtractor indices(Object key) {
      long hash = funnel.hash(key);
      return new EnhancedDoubleHasher(hash, Long.rotateLeft(hash, 32)).indices(shape);
    }

    private CellExtractor cells(Object key) {
      return CellExtractor.from(indices(key));
    }

    @Override
    void put(long key) {
      put((Object) key);
    }

    @Override
    void put(Object key) {
      filter.add(cells(key));
    }

    @Override
    boolean has(long key) {
      return has((Object) key);
    }

    @Override
    boolean has(Object key) {
      return filter.contains(indices(key));
    }

    @Override
    public void remove(long key) {
      filter.subtract(cells(key));
    }

    @Override
    public long bytes() {
      return (long) shape.getNumberOfBits() * Integer.BYTES;
    }
  }
}
