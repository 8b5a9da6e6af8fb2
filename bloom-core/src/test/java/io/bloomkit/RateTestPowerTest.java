package io.bloomkit;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.bloomkit.stats.RateSample;
import io.bloomkit.testing.KeyShape;
import io.bloomkit.testing.Rates;
import io.bloomkit.testing.Significance;
import java.util.BitSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The rate checks must be able to fail, at the sample sizes that the contract uses. */
class RateTestPowerTest {
  @Test
  void rejectsPlainDoubleHashingInATinyFilter() {
    Shape shape = Shape.classic(10, 1e-6);
    int probes = 5000;
    RateSample sample = new RateSample(probes);
    for (long first = 0; sample.filters() < 2000; first += 10 + probes) {
      BitSet bits = new BitSet();
      LongStream.range(first, first + 10).forEach(key -> positions(key, shape).forEach(bits::set));
      sample.addFilter(
          LongStream.range(first + 10, first + 10 + probes)
              .filter(key -> positions(key, shape).allMatch(bits::get))
              .count());
    }
    assertThrows(AssertionError.class, () -> Significance.assertAtMost(1e-6, sample));
  }

  private static IntStream positions(long key, Shape shape) {
    long hash = longFunnel().hash(key);
    return IntStream.range(0, shape.bitsSetPerKey())
        .map(i -> (int) (((hash >>> 32) + i * (hash & 0xffffffffL)) % shape.bits()));
  }

  @Test
  void rejectsAFilterThatIsSixPercentTooSmall() {
    RateSample sample =
        Rates.measure(
            KeyShape.SEQUENTIAL,
            seed -> StandardBloomFilter.create(longFunnel(), Shape.of(9400, 0.01), seed),
            10_000,
            Rates.filtersFor(10_000),
            200_000);
    assertThrows(AssertionError.class, () -> Significance.assertAtMost(0.01, sample));
    assertThrows(AssertionError.class, () -> Significance.assertAgrees(0.01, sample));
  }
}
