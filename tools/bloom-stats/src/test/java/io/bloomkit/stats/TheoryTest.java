package io.bloomkit.stats;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Comparator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TheoryTest {
  @Test
  void exactRate_ofTinyFilters_equalsFullEnumeration() {
    assertEquals(5 / 8.0, enumerated(2, 1, 2));
    for (int m = 1; m <= 6; m++) {
      for (int n = 1; n <= 3; n++) {
        for (int k = 1; (n + 1) * k <= 8; k++) {
          assertEquals(
              enumerated(m, n, k), Theory.exactRate(m, n, k), 1e-15, m + " " + n + " " + k);
        }
      }
    }
  }

  /** Tries every choice of positions for the n members and for one absent key. */
  private static double enumerated(int m, int n, int k) {
    int choices = (int) Math.pow(m, (n + 1) * k);
    int hits = 0;
    for (int choice = 0; choice < choices; choice++) {
      int set = 0;
      int asked = 0;
      for (int i = 0, rest = choice; i < (n + 1) * k; i++, rest /= m) {
        if (i < n * k) {
          set |= 1 << rest % m;
        } else {
          asked |= 1 << rest % m;
        }
      }
      hits += (asked & ~set) == 0 ? 1 : 0;
    }
    return (double) hits / choices;
  }

  @ParameterizedTest
  @CsvSource({"10, 2, 3", "64, 10, 4", "800, 50, 11", "2000, 30, 45", "400, 1, 255", "3, 500, 9"})
  void exactRate_whereDoublesWouldCancel_followsFromTheNumberOfSetBits(int m, int n, int k) {
    double[] chance = new double[m + 1];
    chance[0] = 1;
    for (int position = 0; position < n * k; position++) {
      for (int set = m; set > 0; set--) {
        chance[set] = (chance[set] * set + chance[set - 1] * (m - set + 1)) / m;
      }
      chance[0] = 0;
    }
    double expected =
        IntStream.rangeClosed(0, m)
            .mapToDouble(set -> chance[set] * Math.pow((double) set / m, k))
            .sum();
    assertEquals(1, Theory.exactRate(m, n, k) / expected, 1e-10);
  }

  @Test
  void textbookRate_isTooLowForSmallFilters_andRightForLargeOnes() {
    assertEquals(0.0918, Theory.textbookRate(5, 3), 0.00005);
    assertEquals(0.1121, Theory.exactRate(10, 2, 3), 0.00005);
    double ratio =
        Theory.exactRate(50_000_000_000L, 1_000_000_000, 35) / Theory.textbookRate(50, 35);
    assertTrue(ratio > 1 && ratio < 1 + 1e-7, () -> "the ratio is " + ratio);
    assertEquals(1, Theory.exactRate(2, 1_000_000_000, 255), 1e-15);
  }

  @Test
  void bestK_hasTheLeastExactRate() {
    assertEquals(11, Theory.textbookK(16));
    assertEquals(8, Theory.bestK(16, 1));
    assertEquals(11, Theory.bestK(160_000, 10_000));
    for (int m = 2; m <= 40; m++) {
      for (int n = 1; n <= 6; n++) {
        assertEquals(bestOfAll(m, n), Theory.bestK(m, n), m + " " + n);
      }
    }
  }

  private static int bestOfAll(int m, int n) {
    return IntStream.rangeClosed(1, m)
        .boxed()
        .min(Comparator.comparingDouble(k -> Theory.exactRate(m, n, k)))
        .orElseThrow();
  }
}
