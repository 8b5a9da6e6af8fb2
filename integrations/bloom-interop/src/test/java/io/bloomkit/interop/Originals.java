package io.bloomkit.interop;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnel;
import io.bloomkit.internal.format.AtomicFile.Contents;
import io.bloomkit.testing.Stored;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.util.sketch.BloomFilter.Version;

/** Filters of the real Guava and Spark, and the comparison with them. */
final class Originals {
  private Originals() {}

  static <T> com.google.common.hash.BloomFilter<T> guava(
      Format format, com.google.common.hash.Funnel<? super T> funnel, long keys, double fpp)
      throws IOException {
    byte[] empty = bytes(com.google.common.hash.BloomFilter.create(funnel, keys, fpp)::writeTo);
    // Today's Guava reads and writes the old strategy, but does not create it.
    empty[0] = (byte) (format == Format.GUAVA_32 ? 0 : 1);
    return com.google.common.hash.BloomFilter.readFrom(new ByteArrayInputStream(empty), funnel);
  }

  static org.apache.spark.util.sketch.BloomFilter spark(
      Format format, long keys, double fpp, int seed) {
    long bits = org.apache.spark.util.sketch.BloomFilter.optimalNumOfBits(keys, fpp);
    return format == Format.SPARK_V1
        ? org.apache.spark.util.sketch.BloomFilter.create(Version.V1, keys, bits, 0)
        : org.apache.spark.util.sketch.BloomFilter.create(Version.V2, keys, bits, seed);
  }

  /** Returns the file of an empty filter. */
  static byte[] file(Format format, long keys, double fpp) throws IOException {
    return format.isGuava()
        ? bytes(guava(format, com.google.common.hash.Funnels.longFunnel(), keys, fpp)::writeTo)
        : bytes(spark(format, keys, fpp, -7)::writeTo);
  }

  static byte[] bytes(Contents filter) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    filter.writeTo(out);
    return out.toByteArray();
  }

  static <T> BloomFilter<T> open(byte[] file, Funnel<? super T> funnel) throws IOException {
    return ForeignFilters.readFrom(new ByteArrayInputStream(file), funnel);
  }

  /**
   * Opens the original after a third of the keys, gives both the second third, and compares the
   * answers for all keys and then the bytes. Returns the opened filter.
   */
  static <T> BloomFilter<T> assertBehavesAs(
      Contents original,
      Predicate<T> put,
      Predicate<T> mightContain,
      Funnel<? super T> funnel,
      List<T> keys)
      throws IOException {
    int third = keys.size() / 3;
    List<T> added = keys.stream().limit(third).filter(put).toList();
    BloomFilter<T> opened = open(bytes(original), funnel);
    added.forEach(key -> assertTrue(opened.mightContain(key)));
    for (T key : keys.subList(third, 2 * third)) {
      assertEquals(put.test(key), opened.put(key));
    }
    boolean[] batch = new boolean[keys.size()];
    assertEquals(keys.stream().filter(mightContain).count(), opened.mightContainEach(keys, batch));
    for (int i = 0; i < keys.size(); i++) {
      assertEquals(mightContain.test(keys.get(i)), opened.mightContain(keys.get(i)));
      assertEquals(mightContain.test(keys.get(i)), batch[i]);
    }
    assertArrayEquals(bytes(original), Stored.bytes(opened));
    assertEquals(bytes(original).length, opened.serializedSize());
    return opened;
  }
}
