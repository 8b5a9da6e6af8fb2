package io.bloomkit.stats;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
  @ParameterizedTest
  @CsvSource({
    "0.09, 0.11, HOLDS, HOLDS",
    "0.01, 0.02, HOLDS, VIOLATED",
    "0.101, 0.102, VIOLATED, VIOLATED",
    "0.09, 0.13, INCONCLUSIVE, INCONCLUSIVE",
    "0, 0.11, HOLDS, INCONCLUSIVE",
  })
  void verdicts_onARateOfOneTenth(double low, double high, Verdict atMost, Verdict equalTo) {
    assertEquals(atMost, Verdict.atMost(0.1, 0.25, new Interval(low, high)));
    assertEquals(equalTo, Verdict.equalTo(0.1, 0.25, new Interval(low, high)));
  }

  @ParameterizedTest
  @CsvSource({"1e-8, HOLDS", "1e-7, HOLDS", "2e-7, VIOLATED", "5e-5, VIOLATED"})
  void trialsForVerdict_decideAtTheExpectedHits(double rate, Verdict expected) {
    Confidence confidence = Confidence.overall(0.95, 200);
    double trials = confidence.trialsForVerdict(rate, 1e-7, 0.25);
    Interval interval = Interval.clopperPearson(rate * trials, trials, confidence.alpha());
    assertEquals(expected, Verdict.atMost(1e-7, 0.25, interval));
  }

  @Test
  void overall_sharesTheErrorAmongTheComparisons() {
    assertEquals(0.001, Confidence.overall(0.95, 50).alpha(), 1e-15);
  }
}
