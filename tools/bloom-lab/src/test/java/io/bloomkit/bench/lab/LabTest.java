package io.bloomkit.bench.lab;

import static io.bloomkit.stats.Verdict.HOLDS;
import static io.bloomkit.stats.Verdict.VIOLATED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.Shape;
import io.bloomkit.bench.lab.filters.KitFilter;
import io.bloomkit.stats.Interval;
import io.bloomkit.stats.Theory;
import io.bloomkit.stats.Verdict;
import io.bloomkit.testing.Significance;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabTest {
  /** A whole measurement is one check of the significance budget. */
  private static Lab lab(Experiment... experiments) {
    return new Lab().experiments(experiments).confidence(1 - Significance.alpha());
  }

  @ParameterizedTest
  @CsvSource({"8, 6, 0.0216", "10, 7, 0.00819", "16, 11, 0.000459"})
  void classic_large_reproducesTheTextbook(double bitsPerKey, int k, double textbook) {
    Row row = only(lab(Experiment.CLASSIC).bitsPerKey(bitsPerKey).k(k).precision(0.1));
    assertTrue(row.interval().contains(textbook), row::toString);
    assertEquals(HOLDS, row.verdict());
    assertEquals(textbook, Double.parseDouble(Numbers.brief(row.setting().p())));
  }

  @Test
  void classic_tiny_holdsByTheExactRate_andRulesTheTextbookOut() {
    List<Row> rows = lab(Experiment.CLASSIC).m(10).k(3).n(1, 2, 3, 4, 5).run().rows();
    assertAll(HOLDS, rows);
    Row two = rows.get(1);
    assertEquals(0.1121, two.predicted(), 0.00005);
    assertEquals(0.0918, two.setting().p(), 0.00005);
    assertTrue(two.interval().low() > two.setting().p(), two::toString);
  }

  @Test
  void scheme_doubleHashing_failsInASmallFilter_andLessSoWhenEnhanced() {
    Lab lab = lab(Experiment.CLASSIC).scheme(Scheme.values()).bitsPerKey(16).k(11).n(50);
    List<Row> rows = lab.precision(0.1).run().rows();
    assertEquals(HOLDS, rows.get(0).verdict());
    assertEquals(VIOLATED, rows.get(1).verdict());
    assertTrue(rows.get(1).interval().low() > 2 * rows.get(2).interval().high(), rows::toString);
    rows.forEach(row -> assertEquals(0, row.falseNegatives()));
  }

  @Test
  void variation_ofOneKeyInTwoBits_isKnown() {
    // With k = 2, half of such filters have the rate 1/4, and the others the rate 1.
    Subject tiny =
        new Subject("tiny", (n, p, seed) -> KitFilter.classic(Shape.classic(1, 2, 2), seed));
    Row row = only(lab(Experiment.VARIATION).filters(tiny).n(1).p(0.7));
    assertEquals(0.25, row.percentile(25), 0.02);
    assertEquals(1, row.percentile(75));
    assertEquals(0.375, row.deviation(), 0.02);
  }

  @Test
  void requested_tinyFilters_holdInEveryVariant() {
    Subject[] ours = {Subject.STANDARD, Subject.COUNTING, Subject.SCALABLE};
    assertAll(
        HOLDS,
        lab(Experiment.REQUESTED).filters(ours).n(100).p(0.1, 0.01).precision(0.1).run().rows());
  }

  @Test
  void requested_findsGuavasExcess() {
    List<Row> rows =
        lab(Experiment.REQUESTED).filters(Subject.GUAVA).n(100).p(1e-7).precision(1).run().rows();
    assertAll(VIOLATED, rows);
    assertTrue(rows.get(0).interval().low() > 100 * 1e-7, rows::toString);
  }

  @Test
  void load_pastCapacity_everyFilterMeetsItsClaimWithNumbersAndText() {
    Subject[] all =
        Stream.concat(Subject.BLOOMKIT.stream(), Subject.PEERS.stream()).toArray(Subject[]::new);
    Lab lab = lab(Experiment.LOAD).filters(all).keys(KeySource.RANDOM, KeySource.URL);
    List<Row> rows = lab.n(1000).p(0.05).load(3).precision(0.1).run().rows();
    assertAll(HOLDS, rows);
    for (Row row : rows) {
      boolean grows = row.setting().subject().equals("scalable");
      assertEquals(grows ? Claim.AT_MOST_P : Claim.AS_PREDICTED, row.claim());
    }
  }

  @Test
  void claim_isTheSubjectsOwn_evenIfItPredictsItsRate() {
    Subject.Factory factory = Subject.STANDARD.factory();
    Lab lab = lab(Experiment.LOAD).n(1000).p(0.05).load(2).precision(0.1);
    Row silent = only(lab.filters(new Subject("mine", factory)));
    assertEquals(List.of(Claim.AT_MOST_P, VIOLATED), List.of(silent.claim(), silent.verdict()));
    Row fixed = only(lab.filters(new Subject("mine", factory, Claim.FIXED_SIZE)));
    assertEquals(List.of(Claim.AS_PREDICTED, HOLDS), List.of(fixed.claim(), fixed.verdict()));
  }

  @Test
  void counting_losesKeysOnlyToIllegalRemoves_andOnlyManyRepeatsSaturate() {
    Lab lab = lab(Experiment.COUNTING).n(500).p(0.05).precision(0.3);
    lab.sweep(Parameter.REPEATS, 1, 2, 20).sweep(Parameter.TURNOVER, 0, 3);
    assertEquals(6, lab.run().rows().size());
    for (Row row : lab.sweep(Parameter.ILLEGAL_REMOVES, 2).run().rows()) {
      Setting setting = row.setting();
      boolean illegal = setting.get(Parameter.ILLEGAL_REMOVES, 0) > 0;
      assertEquals(illegal, row.falseNegatives() > 0, row::toString);
      double least = 5 * (setting.get(Parameter.TURNOVER, 0) + 1);
      assertEquals(setting.get(Parameter.REPEATS) == 20, row.saturatedCounters() >= least);
      assertEquals(2 * row.bytes(), setting.get(Parameter.M));
    }
  }

  @Test
  void scalable_byDefault_isMeasuredOnBothSidesOfEachStageBoundary() {
    Lab lab = lab(Experiment.SCALABLE).n(50).p(0.02).sweep(Parameter.GROWTH, 3).precision(0.3);
    List<Row> rows = lab.run().rows();
    assertAll(HOLDS, rows);
    List<Long> lastOfTheirStage =
        IntStream.range(1, rows.size())
            .filter(i -> rows.get(i).stages() > rows.get(i - 1).stages() + 0.5)
            .mapToObj(i -> rows.get(i - 1).members())
            .toList();
    assertEquals(List.of(50L, 200L, 650L, 2000L), lastOfTheirStage);
  }

  @Test
  void classic_measuresASubjectThatReadsItsSetting_atEachSizeAndK() {
    // Half the bits and one position more than the point has, so that a wrong m or k would show.
    Subject mine =
        new Subject(
            "mine",
            new Subject.BySetting(
                (at, seed) ->
                    KitFilter.classic(Shape.classic(at.n(), at.m() / 2, at.k() + 1), seed)));
    Lab lab = lab(Experiment.CLASSIC).filters(mine).n(1000).bitsPerKey(8, 12).k(2, 4);
    List<Row> rows = lab.precision(0.1).run().rows();
    assertEquals(8, rows.size());
    for (Row row : rows.subList(4, 8)) {
      Setting at = row.setting();
      assertTrue(
          row.interval().contains(Theory.exactRate(at.m() / 2, 1000, at.k() + 1)), row::toString);
      assertEquals(VIOLATED, row.verdict());
    }
    Setting textbook =
        only(lab(Experiment.MEMORY).filters(mine).n(1000).p(0.01).precision(0.5)).setting();
    assertEquals(List.of(9585L, 7L), List.of(textbook.m(), (long) textbook.k()));
  }

  @Test
  void counters_followTheBinomialLaw_freshAndUnderChurn_unlessKeysRepeat() {
    Lab lab = lab(Experiment.COUNTING).n(2000).precision(0.5).sweep(Parameter.COUNTER, 1, 3, 6);
    List<Row> rows = lab.sweep(Parameter.REPEATS, 1, 10).run().rows();
    assertEquals(12, rows.size());
    for (Row row : rows) {
      Setting at = row.setting();
      int j = (int) at.get(Parameter.COUNTER);
      double law =
          1
              - new BinomialDistribution(2000 * at.k(), 1.0 / (double) at.m())
                  .cumulativeProbability(j - 1);
      assertEquals(law, row.binomialShare(), 1e-9);
      assertTrue(law <= row.overflowBound(), row::toString);
      double counters = (double) (row.filters() * at.m());
      Interval share =
          Interval.clopperPearson(row.counterShare() * counters, counters, row.alpha());
      assertEquals(
          at.get(Parameter.REPEATS) == 1 || j == 1,
          share.contains(law),
          () -> at + " " + share + " " + law);
    }
  }

  @Test
  void illegalRemoves_areAcceptedAtTheFalsePositiveRate_andLoseAtMostKKeysEach() {
    Row row = only(lab(Experiment.COUNTING).sweep(Parameter.ILLEGAL_REMOVES, 0.5).precision(0.1));
    Interval accepted =
        Interval.clopperPearson(
            row.acceptedRemoves(), 5000.0 * (double) row.filters(), row.alpha());
    // The rate falls from the predicted one to the measured one while the removes go on.
    assertTrue(
        accepted.low() <= row.predicted() && accepted.high() >= row.interval().low(),
        accepted::toString);
    assertFalse(accepted.contains(1.25 * row.predicted()), accepted::toString);
    assertTrue(row.lostPerRemove() > 1 && row.lostPerRemove() < row.setting().k(), row::toString);
  }

  @Test
  void space_needsNoTrials_andFollowsTheSumOfItsStages() {
    Lab lab = lab(Experiment.SPACE).n(1000).p(0.01).load(1, 1000, 1e6);
    List<Row> rows = lab.sweep(Parameter.GROWTH, 2).sweep(Parameter.TIGHTENING, 0.9).run().rows();
    assertEquals(0, rows.stream().mapToLong(Row::trials).sum());
    assertEquals(
        3, rows.stream().filter(row -> Double.isNaN(row.setting().get(Parameter.GROWTH))).count());
    for (Row row : rows.subList(3, 6)) {
      double bits = 0;
      for (int stage = 0; 1000 * ((1L << stage) - 1) < row.members(); stage++) {
        bits += 1000 * Math.pow(2, stage) * Theory.textbookBits(0.001 * Math.pow(0.9, stage));
      }
      double ratio = Byte.SIZE * row.bytes() / bits;
      assertTrue(ratio >= 1 && ratio <= 1.10, row.setting() + ": " + ratio);
    }
  }

  @Test
  void verdict_byDefault_isReached_evenIfFiltersDifferMoreThanPlanned() {
    Subject uneven =
        new Subject(
            "uneven",
            (n, p, seed) ->
                Subject.STANDARD.factory().create(n, seed % 4 == 0 ? 2.4 * p : p / 10, seed));
    Lab lab = new Lab().experiments(Experiment.REQUESTED).filters(uneven).p(0.001);
    List<Row> rows = lab.n(15_000, 16_000, 17_000, 18_000, 19_000, 20_000).run().rows();
    assertAll(HOLDS, rows);
    assertTrue(rows.stream().anyMatch(row -> row.filters() == 8 * 30), "none was measured again");
  }

  @Test
  void badValue_isRefusedUnderTheNameOfItsMethod() {
    Lab lab = lab(Experiment.HASH).sweep(Parameter.GROWTH, 2);
    assertEquals(
        "sweep(GROWTH) has no effect on [hash]. Drop it, or change experiments().",
        assertThrows(IllegalArgumentException.class, lab::run).getMessage());
    String message = assertThrows(IllegalArgumentException.class, () -> lab.p(2)).getMessage();
    assertTrue(message.startsWith("p() is 2"), message);
  }

  @Test
  void scalable_tightening_tradesRateAgainstMemory() {
    Lab lab = lab(Experiment.SCALABLE).p(0.05).load(1).precision(0.1);
    List<Row> rows = lab.sweep(Parameter.TIGHTENING, 0.2, 0.9).run().rows();
    assertTrue(rows.get(0).interval().low() > rows.get(1).interval().high(), rows::toString);
    assertTrue(rows.get(0).bytes() < rows.get(1).bytes());
  }

  @Test
  void expiring_holdsThroughABurst_whoseMemoryComesBack() {
    Lab lab = lab(Experiment.EXPIRING).n(1000).p(0.05).precision(0.2);
    List<Row> rows = lab.sweep(Parameter.BURST, 21).sweep(Parameter.TIME, 1.5, 3, 4).run().rows();
    assertAll(HOLDS, rows);
    assertEquals(List.of(1000L, 11_000L, 1000L), rows.stream().map(Row::members).toList());
    assertTrue(rows.get(1).bytes() > 5 * rows.get(0).bytes());
    assertEquals(rows.get(0).bytes(), rows.get(2).bytes());
  }

  @Test
  void hash_flagsTheBadFunctions() {
    Results results =
        lab(Experiment.HASH).keys(KeySource.CODES).n(20_000).p(0.002).precision(0.2).run();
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
      assertEquals(0, row.hits(), "an absent key was a member");
      assertEquals(HOLDS, row.verdict());
      assertTrue(row.interval().low() == 0 && row.interval().high() > 0, row::toString);
    }
  }

  @Test
  void ownFilter_thatDropsKeys_isViolatedWhateverItsRate() {
    assertAll(VIOLATED, measure(key -> !key.endsWith("7")));
  }

  @Test
  void precision_setsTheTrialsAndTheWidth() {
    Lab lab = lab(Experiment.REQUESTED).filters(Subject.STANDARD).n(10_000).p(0.05);
    Row coarse = lab.precision(0.08).run().rows().get(0);
    Row fine = lab.precision(0.02).run().rows().get(0);
    assertEquals(16, Math.round((double) fine.trials() / (double) coarse.trials()));
    assertTrue(width(fine) < width(coarse), fine + " " + coarse);
  }

  @Test
  void precision_isReached_howeverManyFiltersItTakes() {
    Row row = only(lab(Experiment.CLASSIC).m(10).k(3).n(2).precision(0.015));
    assertTrue(row.filters() > 20_000, row::toString);
    assertTrue(width(row) / 2 < 1.1 * 0.015 * row.rate(), row::toString);
  }

  @Test
  void precision_thatFiltersVaryTooMuchFor_isNoted() {
    Subject erratic =
        new Subject(
            "erratic",
            (n, p, seed) -> Subject.STANDARD.factory().create(seed % 2 == 0 ? n : n / 10, p, seed));
    Results results =
        lab(Experiment.REQUESTED).filters(erratic).n(10_000).p(0.01).precision(0.1).run();
    assertTrue(results.notes().toString().contains("wider than precision()"), results::toString);
  }

  @Test
  void longMeasurement_isAnnouncedBeforeItStarts() {
    Lab.Listener impatient =
        new Lab.Listener() {
          @Override
          public void note(String text) {
            throw new CancellationException(text);
          }

          @Override
          public void progress(double share) {
            throw new AssertionError("measuring has started");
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
      if (setting.experiment() == Experiment.EXPIRING
          || Subject.BLOOMKIT.stream().anyMatch(ours -> ours.name().equals(setting.subject()))) {
        assertNotEquals(VIOLATED, row.verdict(), row::toString);
      }
    }
    assertAll(
        VIOLATED,
        rows.stream()
            .filter(row -> row.setting().subject().equals("Guava") && row.setting().p() == 1e-7)
            .toList());
  }

  private static Row only(Lab lab) {
    List<Row> rows = lab.run().rows();
    assertEquals(1, rows.size());
    return rows.get(0);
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
