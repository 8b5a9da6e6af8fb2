package io.bloomkit.testing;

import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/**
 * Every variant's measured rate is the one that its model predicts. Each such test has a twin that
 * shows its power, by rejecting filters that are built for 1.25 times the rate.
 */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
public abstract class RateContract {
  /** Generates the states that a filter of this variant can be in. */
  protected abstract Arbitrary<RateCheck<?>> states();

  /** Returns a filter of this capacity, filled with sequential keys until its rate peaks. */
  protected abstract RateCheck<Long> full(int capacity, double fpp);

  /** Returns a full filter of several million keys. */
  protected RateCheck<Long> large() {
    return full(3_000_000, 0.01);
  }

  /** The share of the requested rate that {@link #full} can reach. */
  protected double peakShare() {
    return 1;
  }

  /** Even on a log scale. */
  protected static Arbitrary<Double> logUniform(double from, double to) {
    return Arbitraries.integers()
        .between(0, 1000)
        .withDistribution(RandomDistribution.uniform())
        .map(step -> from * Math.pow(to / from, step / 1000.0));
  }

  protected static Arbitrary<KeyShape<?>> keyShapes() {
    return Arbitraries.of(KeyShape.ALL);
  }

  /** A few keys leave the smallest table so empty that its rate is too low to measure quickly. */
  @Provide
  protected Arbitrary<RateCheck<?>> measurableStates() {
    return states().filter(check -> check.predicted() >= RateCheck.TIGHT);
  }

  @Provide
  protected Arbitrary<RateCheck<?>> sensitiveStates() {
    return measurableStates().filter(RateCheck::isSensitiveToInflation);
  }

  @Property(seed = "3", tries = 20)
  public void measuredRateIsTheModels(@ForAll("measurableStates") RateCheck<?> check) {
    check.assertHolds();
  }

  @Property(seed = "3", tries = 6)
  public void measuredRate_rejectsInflatedFilters(@ForAll("sensitiveStates") RateCheck<?> check) {
    check.assertRejectsInflatedFilters();
  }

  @Example
  public void smallFiltersKeepOneInAHundredThousand() {
    small(1e-5).assertHolds();
  }

  @Example
  public void oneInAHundredThousand_rejectsInflatedFilters() {
    small(1e-5).assertRejectsInflatedFilters();
  }

  @Example
  @Tag("integration")
  public void smallFiltersKeepOneInAMillion() {
    small(1e-6).assertHolds();
  }

  @Example
  @Tag("integration")
  public void oneInAMillion_rejectsInflatedFilters() {
    small(1e-6).assertRejectsInflatedFilters();
  }

  @Example
  @Tag("integration")
  public void largeFiltersKeepTheirRate() {
    large().assertHolds();
  }

  @Example
  @Tag("integration")
  public void large_rejectsInflatedFilters() {
    large().assertRejectsInflatedFilters();
  }

  @Example
  @Tag("integration")
  public void large_rejectsAFaultInOneKindOfLookup() {
    large().assertRejectsFaultyLookups();
  }

  /**
   * Flaws in a key's positions show most in small filters at tight rates. This is the smallest one,
   * from ten keys up, that uses most of its rate and would be another filter at a higher one.
   */
  protected final RateCheck<Long> small(double fpp) {
    return IntStream.range(10, 10_000)
        .mapToObj(capacity -> full(capacity, fpp))
        .filter(check -> check.predicted() >= 0.7 * peakShare() * fpp)
        .filter(RateCheck::isSensitiveToInflation)
        .findFirst()
        .orElseThrow();
  }
}
