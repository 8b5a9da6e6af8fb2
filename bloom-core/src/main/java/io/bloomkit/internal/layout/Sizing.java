package io.bloomkit.internal.layout;

import static io.bloomkit.internal.layout.PairedLayout.LINE_WORDS;
import static io.bloomkit.internal.layout.PairedLayout.MAX_PROBES;
import static io.bloomkit.internal.layout.PairedLayout.MIN_PROBES;

import java.util.Locale;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Chooses layouts. It uses StrictMath throughout, so that every machine chooses alike. */
public final class Sizing {
  /** Aiming 1.5% under the request costs 0.3% of memory and covers the model's roundings. */
  private static final double AIM = 0.985;

  /** Fewer words per key are faster, and are preferred up to this multiple of textbook memory. */
  private static final double MEMORY_ALLOWANCE = 1.098;

  /** Small filters may take 128 bytes more, or rounding to whole lines would make them slow. */
  private static final int SMALL_KEYS = 10_000;

  private static final int SMALL_SLACK_WORDS = 16;

  /** Leaves room to round up to equal segments. */
  private static final long MAX_TABLE_WORDS = Layout.MAX_WORDS - (1 << 19);

  private static final double LN2 = StrictMath.log(2);

  private record Answer(int slotsPerWord, long keys, double fpp, PairedLayout layout) {}

  /**
   * Programs often create many equal filters in a row. Racing on this is safe: an Answer is
   * immutable.
   */
  private static @Nullable Answer last;

  private Sizing() {}

  /** The slots that a classic filter with an ideal, fractional k needs. */
  public static double textbookSlots(long keys, double fpp) {
    return -StrictMath.log(fpp) / (LN2 * LN2) * (double) keys;
  }

  /** Returns the fastest paired layout that keeps the rate, or throws if there is none. */
  public static PairedLayout paired(Cells cells, long keys, double fpp) {
    checkRequest(keys, fpp);
    Answer answer = last;
    int slotsPerWord = cells.slotsPerWord();
    if (answer == null
        || answer.slotsPerWord != slotsPerWord
        || answer.keys != keys
        || answer.fpp != fpp) {
      PairedLayout layout = pairedOrNull(cells, keys, fpp);
      if (layout == null) {
        throw tooLarge(keys, fpp, slotsPerWord);
      }
      answer = new Answer(slotsPerWord, keys, fpp, layout);
      last = answer;
    }
    return answer.layout;
  }

  /** As {@link #paired}, but gives null where the hash or the size limit rules the request out. */
  public static @Nullable PairedLayout pairedOrNull(Cells cells, long keys, double fpp) {
    if (fpp < lowestRate(keys)) {
      return null;
    }
    int slotsPerWord = cells.slotsPerWord();
    double target = AIM * fpp - Layout.hashFloor((double) keys);
    double allowedWords =
        MEMORY_ALLOWANCE * textbookSlots(keys, fpp) / slotsPerWord
            + (keys < SMALL_KEYS ? SMALL_SLACK_WORDS : 0);
    // More than -log2(p) slots never help.
    int mostProbes = Math.min(MAX_PROBES, MIN_PROBES + (int) (-StrictMath.log(target) / LN2));
    long allowed = Math.min((long) allowedWords, MAX_TABLE_WORDS);
    for (int probes = MIN_PROBES; probes <= mostProbes; probes++) {
      PairedLayout fit = smallestWithin(allowed, slotsPerWord, probes, keys, target);
      if (fit != null) {
        return fit;
      }
    }
    PairedLayout smallest = null;
    for (int probes = MIN_PROBES; probes <= mostProbes; probes++) {
      long words = smallest == null ? MAX_TABLE_WORDS : smallest.words() - 1;
      PairedLayout fit = smallestWithin(words, slotsPerWord, probes, keys, target);
      smallest = fit == null ? smallest : fit;
    }
    return smallest;
  }

  /**
   * Returns the smallest layout with these probes that meets the target, if any is small enough.
   */
  private static @Nullable PairedLayout smallestWithin(
      long words, int slotsPerWord, int probes, long keys, double target) {
    PairedLayout best = null;
    long most = PairedLayout.unitsWithin(words, probes);
    for (int weight = Masks.maxWeight(slotsPerWord); weight >= 1 && most >= 1; weight--) {
      Masks masks = Masks.of(slotsPerWord, weight);
      LongPredicate enough = n -> PairedLayout.probeRate(masks, probes, n, (double) keys) <= target;
      if (enough.test(most)) {
        long units = smallest(1, most, enough);
        best = PairedLayout.segmented(masks, probes, units, true);
        most = units - 1;
      }
    }
    return best;
  }

  /** Whether a layout keeps the rate for these keys, with the margin that new layouts get. */
  public static boolean keepsRate(Layout layout, long keys, double fpp) {
    return layout.rate((double) keys) <= AIM * fpp;
  }

  /** Returns the paired bit layout of at most {@code bytes} that has the lowest rate. */
  public static PairedLayout pairedWithin(long keys, long bytes) {
    Checks.keyCount("expectedKeys", keys);
    Checks.inRange(
        "the size in bytes", bytes, LINE_WORDS * Long.BYTES, MAX_TABLE_WORDS * Long.BYTES);
    PairedLayout best = null;
    for (int probes = MIN_PROBES; probes <= MAX_PROBES; probes++) {
      long units = PairedLayout.unitsWithin(bytes / Long.BYTES, probes);
      for (int weight = 1; weight <= Masks.MAX_WEIGHT && units >= 1; weight++) {
        PairedLayout layout =
            PairedLayout.segmented(Masks.of(Long.SIZE, weight), probes, units, false);
        // A further word is slower, so it must earn its place.
        double handicap = best != null && probes > best.probes() ? 1.05 : 1;
        if (best == null || handicap * layout.rate((double) keys) < best.rate((double) keys)) {
          best = layout;
        }
      }
    }
    return Objects.requireNonNull(best);
  }

  /** Returns the textbook k, and the textbook m raised just far enough for the rate to hold. */
  public static ClassicLayout classic(long keys, double fpp) {
    checkRequest(keys, fpp);
    int probes = (int) Math.max(1, Math.round(-StrictMath.log(fpp) / LN2));
    double target = fpp - Layout.hashFloor((double) keys);
    LongPredicate enough = bits -> new ClassicLayout(bits, probes).probeRateBound(keys) <= target;
    if (!enough.test(ClassicLayout.MAX_BITS)) {
      throw tooLarge(keys, fpp, Long.SIZE);
    }
    return new ClassicLayout(smallest(1, ClassicLayout.MAX_BITS, enough), probes);
  }

  /** Returns the least value in [low, high] that passes a rising test, or high if none does. */
  public static long smallest(long low, long high, LongPredicate test) {
    while (low < high) {
      long middle = low + (high - low) / 2;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** Collisions of whole hashes may take up to half of the rate. */
  public static double lowestRate(long keys) {
    return 2 * Layout.hashFloor((double) keys);
  }

  private static void checkRequest(long keys, double fpp) {
    Checks.keyCount("expectedKeys", keys);
    Checks.rate(fpp);
    if (fpp < lowestRate(keys) && textbookSlots(keys, fpp) <= (double) ClassicLayout.MAX_BITS) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "fpp is %s, but a 64-bit hash cannot deliver less than %.2g for %d keys",
              fpp,
              lowestRate(keys) * 1.05,
              keys));
    }
  }

  private static IllegalArgumentException tooLarge(long keys, double fpp, int slotsPerWord) {
    return new IllegalArgumentException(
        String.format(
            Locale.ROOT,
            "%d keys at fpp %s need more than %.1f GiB, but a filter must be under 16 GiB."
                + " Raise the rate, or split the keys over several filters.",
            keys,
            fpp,
            Math.max(16, textbookSlots(keys, fpp) / slotsPerWord * Long.BYTES / (1 << 30))));
  }
}
