package io.bloomkit.bench.lab.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.PrimitiveSink;
import io.bloomkit.bench.lab.LabFilter;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.function.LongToDoubleFunction;
import java.util.function.Predicate;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Other libraries' filters, each sized by its own method for a number of keys and a rate. */
public final class Peers {
  private static final int GUAVA_HEADER_BYTES = 6;
  private static final int PARQUET_BLOCK_BYTES = 32;

  private Peers() {}

  public static LabFilter guava(long keys, double fpp) {
    BloomFilter<Object> filter = BloomFilter.create(Peers::funnel, keys, fpp);
    return new Adapter(
        filter::put,
        filter::mightContain,
        filter::put,
        filter::mightContain,
        () -> guavaBytes(filter),
        held -> filter.expectedFpp());
  }

  /** Feeds Guava the same bytes as its long funnel and its UTF-8 string funnel do. */
  private static void funnel(@Nullable Object key, PrimitiveSink into) {
    if (key instanceof Long number) {
      into.putLong(number);
    } else if (key instanceof String text) {
      into.putString(text, UTF_8);
    }
  }

  private static long guavaBytes(BloomFilter<?> filter) {
    return filter.serializedSize() - GUAVA_HEADER_BYTES;
  }

  public static LabFilter dataSketches(long keys, double fpp, long seed) {
    var filter = BloomFilterBuilder.createByAccuracy(keys, fpp, seed);
    return new Adapter(
        filter::update,
        filter::query,
        filter::update,
        filter::query,
        () -> filter.getCapacity() / Byte.SIZE,
        held -> StrictMath.pow(filter.getFillPercentage(), filter.getNumHashes()));
  }

  public static LabFilter spark(long keys, double fpp) {
    var filter = org.apache.spark.util.sketch.BloomFilter.create(keys, fpp);
    return new Adapter(
        filter::putString,
        filter::mightContainString,
        filter::putLong,
        filter::mightContainLong,
        () -> filter.bitSize() / Byte.SIZE,
        held -> filter.expectedFpp());
  }

  public static LabFilter parquet(long keys, double fpp) {
    var filter =
        new BlockSplitBloomFilter(
            BlockSplitBloomFilter.optimalNumOfBits(keys, fpp) / Byte.SIZE,
            BlockSplitBloomFilter.UPPER_BOUND_BYTES);
    return new Adapter(
        key -> filter.insertHash(filter.hash(Binary.fromString(key))),
        key -> filter.findHash(filter.hash(Binary.fromString(key))),
        key -> filter.insertHash(filter.hash(key)),
        key -> filter.findHash(filter.hash(key)),
        filter::getBitsetSize,
        held -> splitBlockRate(held, filter.getBitsetSize() / PARQUET_BLOCK_BYTES));
  }

  /** A key sets one bit in each of the eight 32-bit words of one block. */
  private static double splitBlockRate(long keys, int blocks) {
    var load = new BinomialDistribution(null, Math.toIntExact(keys), 1.0 / blocks);
    double reach = 10 * Math.sqrt(load.getNumericalMean()) + 20;
    double rate = 0;
    for (int held = (int) Math.max(1, load.getNumericalMean() - reach);
        held <= Math.min((double) keys, load.getNumericalMean() + reach);
        held++) {
      rate += load.probability(held) * StrictMath.pow(1 - StrictMath.pow(31.0 / 32, held), 8);
    }
    return Math.min(1, rate);
  }

  private record Adapter(
      Consumer<String> putText,
      Predicate<String> testText,
      LongConsumer putNumber,
      LongPredicate testNumber,
      LongSupplier bytes,
      LongToDoubleFunction model)
      implements LabFilter {
    @Override
    public void put(String key) {
      putText.accept(key);
    }

    @Override
    public boolean mightContain(String key) {
      return testText.test(key);
    }

    @Override
    public void putLong(long key) {
      putNumber.accept(key);
    }

    @Override
    public boolean mightContainLong(long key) {
      return testNumber.test(key);
    }

    @Override
    public long sizeInBytes() {
      return bytes.getAsLong();
    }

    @Override
    public double predictedFpp(long keys) {
      return model.applyAsDouble(keys);
    }
  }
}
