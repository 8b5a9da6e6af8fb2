package io.bloomkit;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.bloomkit.testing.Stored;
import java.util.Arrays;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class FilterBuilderTest {
  @Property(seed = "50", tries = 60)
  void buildsTheFilterThatKnowingTheCountWouldHave(
      @ForAll @IntRange(max = 100_000) int length,
      @ForAll @IntRange(min = 1, max = 200_000) int range) {
    long[] keys = new SplittableRandom(length).longs(length, 0, range).toArray();
    FilterBuilder<Long> builder = StandardBloomFilter.builder(longFunnel(), 1e-3);
    for (int i = 0; i < length; i++) {
      builder.add(keys[i]);
      if (i == length / 2) {
        builder.build();
      }
    }
    BloomFilter<Long> expected =
        BloomFilter.create(longFunnel(), Math.max(1, Arrays.stream(keys).distinct().count()), 1e-3);
    expected.putLongs(keys, 0, length);
    assertArrayEquals(Stored.bytes(expected), Stored.bytes(builder.build()));
  }

  @Example
  void badRateIsRefusedBeforeAnyKeyIsCollected() {
    assertThrows(
        IllegalArgumentException.class, () -> StandardBloomFilter.builder(longFunnel(), 1));
  }
}
