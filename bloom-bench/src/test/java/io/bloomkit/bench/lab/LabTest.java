package io.bloomkit.bench.lab;

import static io.bloomkit.stats.Verdict.HOLDS;
import static io.bloomkit.stats.Verdict.VIOLATED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.stats.Verdict;
import io.bloomkit.testing.Significance;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabTest {
  /** A whole run is one check of the significance budget. */
  private static Lab lab(Experiment... experiments) {
    return new Lab().experiments(experiments).confidence(1 - Significance.alpha());
  }

  @ParameterizedTest
  @CsvSource({"8, 6, 0.0216", "10, 7, 0.00819", "16, 11, 0.000459"})
  void classic_reproducesTheTextbook(double bitsPerKey, int k, double textbook) {
    Row row =
        lab(Experiment.CLASSIC).bitsPerKey(bitsPerKey).k(k).precision(0.08).run().rows().get(0);
    assertTrue(row.interval().contains(textbook), row::toString);
    assertEquals(HOLDS, row.verdict());
    assertEquals(textbook, Double.parseDouble(Numbers.brief(row.predicted())));
    assertEquals(k, Theory.bestK(bitsPerKey));
  }

  @Test
  void requested_tinyFilters_holdInEveryVariant() {
    Subject[] ours = {Subject.STANDARD, Subject.COUNTING, Subject.SCALABLE};
    assertAll(
        HOLDS,
        lab(Experiment.REQUESTED).filters(ours).n(100).p(0.1, 0.001).precision(0.08).run().rows());
  }

  @Test
  void requested_findsGuavasExcess() {
    List<Row> rows = lab(Experiment.REQUESTED).filters(Subject.GUAVA).n(100).p(1e-7).run().rows();
    assertAll(VIOLATED, rows);
    assertTrue(rows.get(0).interval().low() > 100 * 1e-7, rows::toString);
  }

  @Test
  void load_pastCapacity_everyFilterMeetsItsClaimWithNumbersAndText() {
    Subject[] all =
        Stream.concat(Subject.BLOOMKIT.stream(), Subject.PEERS.stream()).toArray(Subject[]::new);
    Lab lab = lab(Experiment.LOAD).filters(all).keys(KeySource.RANDOM, KeySource.URL);
    List<Row> rows = lab.n(2000).p(0.05).load(3).precision(0.08).run().rows();
    assertAll(HOLDS, rows);
    for (Row row : rows) {
      boolean grows = row.setting().subject().equals("scalable");
      assertEquals(grows ? Claim.AT_MOST_P : Claim.AS_PREDICTED, row.claim());
    }
  }

  @Test
  void counting_losesKeysOnlyToIllegalRemoves_andHotKeysSaturate() {
    for (Row row : lab(Experiment.COUNTING).n(500).p(0.05).precision(0.3).run().rows()) {
      assertEquals(row.setting().illegalRemoves() > 0, row.falseNegatives() > 0, row::toString);
      if (row.setting().subject().equals(Churn.HOT_KEYS.label)) {
        assertTrue(row.saturatedCounters() >= 5 * (row.setting().turnover() + 1), row::toString);
      }
    }
  }

  @Test
  void scalable_addsStagesAndHolds() {
    List<Row> rows = lab(Experiment.SCALABLE).load(0.7, 2, 10).precision(0.1).run().rows();
    assertAll(HOLDS, rows);
    assertEquals(List.of(1.0, 2.0, 3.0), rows.stream().map(Row::stages).toList());
  }

  @Test
  void hash_flagsTheBadFunctions() {
    Results results = lab(Experiment.HASH).keys(KeySource.CODES).p(0.002).precision(0.2).run();
    assertEquals(
        List.of("String.hashCode", "char-sum"),
        results.rows().stream()
            .filter(row -> row.verdict() == VIOLATED)
            .map(row -> row.setting().subject())
            .toList());
  }

  @Test
  void ownFilter_thatIsExact_hasNoHitsAndAnUpperBound() {
    for (Row row : measure(key -> true)) {
      assertEquals(0, row.hits(), "a probe was a member");
      assertEquals(HOLDS, row.verdict());
      assertTrue(row.interval().low() == 0 && row.interval().high() > 0, row::toString);
    }
  }

  @Test
  void ownFilter_thatDropsKeys_isViolatedWhateverItsRate() {
    assertAll(VIOLATED, measure(key -> !key.endsWith("7")));
  }

  @Test
  void precision_setsTheProbesAndTheWidth() {
    Lab lab = lab(Experiment.REQUESTED).filters(Subject.STANDARD).n(10_000).p(0.05);
    Row coarse = lab.precision(0.08).run().rows().get(0);
    Row fine = lab.precision(0.02).run().rows().get(0);
    assertEquals(16, Math.round((double) fine.probes() / (double) coarse.probes()));
    assertTrue(width(fine) < width(coarse), fine + " " + coarse);
  }

  @Test
  void precision_thatFiltersVaryTooMuchFor_isNoted() {
    Subject erratic =
        new Subject(
            "erratic",
            (n, p, seed) -> Subject.STANDARD.factory().create(seed % 2 == 0 ? n : n / 10, p, seed));
    Results results =
        lab(Experiment.REQUESTED).filters(erratic).n(10_000).p(0.01).precision(0.1).run();
    assertTrue(results.notes().toString().contains("wider than --precision"), results::toString);
  }

  @Test
  void longRun_isAnnouncedBeforeItStarts() {
    Lab.Listener impatient =
        new Lab.Listener() {
          @Override
          public void note(String text) {
            throw new CancellationException(text);
          }

          @Override
          public void progress(double share) {
            throw new AssertionError("the run has started");
          }
        };
    Lab lab = new Lab().experiments(Experiment.REQUESTED).filters(Subject.STANDARD);
    lab.n(1_000_000).p(1e-9).threads(1).listener(impatient);
    String note = assertThrows(CancellationException.class, lab::run).getMessage();
    assertTrue(note.matches(".* would take roughly [\\d.]+ (minutes|hours).*"), note);
  }

  @Test
  @Tag("integration")
  void defaultSuite_findsOurFiltersSound_andGuavasExcess() {
    List<Row> rows = lab().run().rows();
    for (Row row : rows) {
      Setting setting = row.setting();
      if (Subject.BLOOMKIT.stream().anyMatch(ours -> ours.name().equals(setting.subject()))) {
        assertNotEquals(VIOLATED, row.verdict(), row::toString);
      }
    }
    assertAll(
        VIOLATED,
        rows.stream()
            .filter(row -> row.setting().subject().equals("Guava") && row.setting().p() == 1e-7)
            .toList());
  }

  private static double width(Row row) {
    return row.interval().high() - row.interval().low();
  }

  private static void assertAll(Verdict expected, List<Row> rows) {
    assertFalse(rows.isEmpty());
    rows.forEach(row -> assertEquals(expected, row.verdict(), row::toString));
  }

  /** Measures an exact set that keeps only some keys, on every built-in key source. */
  private static List<Row> measure(Predicate<String> kept) {
    return lab(Experiment.REQUESTED)
        .filters(new Subject("set", (n, p, seed) -> new ExactSet(new HashSet<>(), kept)))
        .keys(KeySource.BUILT_IN.toArray(KeySource[]::new))
        .n(200)
        .p(0.01)
        .precision(0.3)
        .run()
        .rows();
  }

  private record ExactSet(Set<String> keys, Predicate<String> kept) implements LabFilter {
    @Override
    public void put(String key) {
      if (kept.test(key)) {
        keys.add(key);
      }
    }

    @Override
    public boolean mightContain(String key) {
      return keys.contains(key);
    }

    @Override
    public long sizeInBytes() {
      return 64L * keys.size();
    }
  }
}
