package io.bloomkit.spring;

import io.bloomkit.counting.CacheGuard.Stats;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Gives each guard's statistics to Micrometer, with the guard's name as a tag. */
record GuardMeters(Guards guards) implements MeterBinder {
  private static final Map<String, ToDoubleFunction<Stats>> COUNTERS =
      Map.of(
          "avoided", Stats::avoided,
          "found", Stats::found,
          "false.positives", Stats::falsePositives,
          "unguarded", Stats::unguarded,
          "checks", Stats::checks,
          "finds", Stats::finds,
          "rebuilds", Stats::rebuilds,
          "failed.rebuilds", Stats::failedRebuilds);
  private static final Map<String, ToDoubleFunction<Stats>> GAUGES =
      Map.of(
          "armed", stats -> stats.armed() ? 1 : 0,
          "fill", Stats::fill,
          "stale.keys", Stats::staleKeys);

  @Override
  public void bindTo(MeterRegistry registry) {
    guards.watch(
        (name, guard) -> {
          COUNTERS.forEach(
              (meter, figure) ->
                  FunctionCounter.builder("bloomkit.guard." + meter, guard, read(figure))
                      .tag("guard", name)
                      .register(registry));
          GAUGES.forEach(
              (meter, figure) ->
                  Gauge.builder("bloomkit.guard." + meter, guard, read(figure))
                      .tag("guard", name)
                      .register(registry));
        });
  }

  private static <G extends SpringGuard<?>> ToDoubleFunction<G> read(
      ToDoubleFunction<Stats> figure) {
    return guard -> figure.applyAsDouble(guard.stats());
  }
}
