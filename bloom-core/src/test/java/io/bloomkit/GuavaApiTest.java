package io.bloomkit;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.stats.Interval;
import io.bloomkit.testing.HeapFilterContract;
import io.bloomkit.testing.KeyShape;
import io.bloomkit.testing.Rates;
import io.bloomkit.testing.Significance;
import io.bloomkit.testing.Stored;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a user of Guava calls, where this library goes beyond the contracts. */
class GuavaApiTest {
  private static StandardBloomFilter<Long> holding(long from, int count) {
    StandardBloomFilter<Long> filter = BloomFilter.create(longFunnel(), 200_000, 0.01);
    filter.putEach(Rates.keys(KeyShape.SEQUENTIAL, from, count));
    return filter;
  }

  @Test
  void rateIsThreePercentUnlessGiven() {
    assertEquals(Shape.of(1000, 0.03), BloomFilter.create(longFunnel(), 1000).shape());
    assertTrue(
        BloomFilter.create(longFunnel(), 1000, 0.03)
            .isCompatible(Stream.of(1L).collect(BloomFilter.toBloomFilter(longFunnel(), 1000))));
  }

  @Test
  void collectorGivesTheFilterOfALoopOnAnyStream() {
    var collector = BloomFilter.<Long>toBloomFilter(longFunnel(), 200_000, 0.01);
    StandardBloomFilter<Long> expected = holding(0, 100_001);
    assertTrue(LongStream.range(0, 100_001).boxed().collect(collector).contentEquals(expected));
    for (int round = 0; round < 10; round++) {
      assertTrue(
          LongStream.range(0, 100_001)
              .boxed()
              .parallel()
              .collect(collector)
              .contentEquals(expected));
      // This one merges a filter from each thread, and the next shares one for each group.
      assertTrue(
          LongStream.range(0, 100_001)
              .boxed()
              .parallel()
              .collect(Collectors.partitioningBy(key -> key >= 0, collector))
              .get(true)
              .contentEquals(expected));
      assertTrue(
          LongStream.range(0, 100_001)
              .boxed()
              .parallel()
              .collect(Collectors.groupingByConcurrent(key -> key >= 0, collector))
              .get(true)
              .contentEquals(expected));
    }
    assertThrows(IllegalArgumentException.class, () -> BloomFilter.toBloomFilter(longFunnel(), -1));
  }

  @Test
  void contentsCompareAcrossViewsWhileEqualsIsIdentity() throws IOException {
    StandardBloomFilter<Long> filter = holding(0, 10);
    assertTrue(
        filter.contentEquals(
            FilterFiles.wrap(ByteBuffer.wrap(Stored.bytes(filter)), longFunnel())));
    assertFalse(filter.contentEquals(holding(1, 10)));
    assertFalse(filter.equals(filter.copy()));
  }

  @Test
  void foreignFileIsNamed() {
    Map.of(
            "010700000001",
            "Guava's",
            "000300000001",
            "Guava's",
            "0000000100000007",
            "Spark's",
            "0000000200000007",
            "Spark's")
        .forEach(
            (start, library) ->
                HeapFilterContract.assertFails(
                    library + " does. Open it with ForeignFilters",
                    () ->
                        BloomFilter.readFrom(
                            new ByteArrayInputStream(HexFormat.of().parseHex(start)),
                            longFunnel())));
  }

  @Test
  void overlapIsUnbiasedAndIsTheCountAfterAnIntersection() {
    int rounds = 100;
    int above = 0;
    for (int round = 0; round < rounds; round++) {
      StandardBloomFilter<Long> a = holding(1_000_000L * round, 100_000);
      StandardBloomFilter<Long> b = holding(1_000_000L * round + 90_000, 100_000);
      long overlap = a.approximateOverlap(b);
      above += overlap > 10_000 ? 1 : 0;
      a.retainAll(b);
      assertEquals(overlap, a.approximateElementCount());
      assertEquals(overlap, a.copy().approximateElementCount());
      a.clear();
      a.put(1L);
      assertEquals(1, a.approximateElementCount());
    }
    assertTrue(Interval.clopperPearson(above, rounds, Significance.alpha()).contains(0.5));
  }
}
