package io.bloomkit.cli;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.internal.layout.Sizing;
import java.math.BigDecimal;

/** One way to size a variant. Finding it allocates no filter. */
record Plan(Variant variant, long keys, double fpp, long bytes) {
  /** More keys than the largest filter holds at any rate. */
  private static final long TOO_MANY_KEYS = 1L << 44;

  /** Rates are tried at two significant digits, from 0.99 down to 1e-19. */
  private static final int RATES_PER_DECADE = 90;

  private static final int RATES = 19 * RATES_PER_DECADE;

  /** Each factory throws IllegalArgumentException if the variant cannot meet the request. */
  static Plan of(Variant variant, long keys, double fpp) {
    return new Plan(variant, keys, fpp, Variants.sizeInBytes(variant, keys, fpp));
  }

  static Plan lowestRate(Variant variant, long keys, long budget) {
    long step = Sizing.smallest(1, RATES, i -> !fits(variant, keys, rate(i), budget)) - 1;
    return of(variant, keys, rate(step)).within(budget);
  }

  static Plan mostKeys(Variant variant, double fpp, long budget) {
    long keys = Sizing.smallest(2, TOO_MANY_KEYS, n -> !fits(variant, n, fpp, budget)) - 1;
    return of(variant, keys, fpp).within(budget);
  }

  private static double rate(long step) {
    int decade = (int) (step / RATES_PER_DECADE);
    return BigDecimal.valueOf(99 - step % RATES_PER_DECADE, 2 + decade).doubleValue();
  }

  private static boolean fits(Variant variant, long keys, double fpp, long budget) {
    try {
      return Variants.sizeInBytes(variant, keys, fpp) <= budget;
    } catch (IllegalArgumentException outOfReach) {
      return false;
    }
  }

  private Plan within(long budget) {
    if (bytes > budget) {
      throw new IllegalArgumentException(
          "It needs at least " + Quantities.formatBytes(bytes) + ". Raise --memory.");
    }
    return this;
  }

  double bitsPerKey() {
    return 8.0 * (double) bytes / (double) keys;
  }
}
