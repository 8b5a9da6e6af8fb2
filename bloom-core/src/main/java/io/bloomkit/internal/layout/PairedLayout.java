package io.bloomkit.internal.layout;

import io.bloomkit.internal.hash.Hashes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The default layout. A key sets a few slots in each of {@code probes} words. The words come in
 * pairs that share a 64-byte cache line, so a key visits about one line for two decades of rate.
 *
 * <pre>
 * A table for 3 probes, cut into 3 segments. The key's hash has picked segment 1.
 *
 *   partition of line 0 (a pair)              partition of line 1 (one word: half as large)
 *  +------------+------------+------------+  +------+------+------+
 *  | segment 0  | segment 1  | segment 2  |  |  0   |  1   |  2   |
 *  +------------+-----|------+------------+  +------+--|---+------+
 *                     v                                v
 *            [ . A . . | . . B . ]           [ . . . . | C . . . ]     a cache line of 8 words
 *
 * A, B and C are the key's words. A and B lie in opposite halves of their line. In each word the
 * key sets one of the {@link Masks}, which has 1 to 3 slots.
 * </pre>
 *
 * <p>Each line has its own partition, so a key's words are always distinct. With an odd number of
 * probes the last line takes one word, and its partition is halved so that all fill alike. A key
 * has the same segment number in every partition, so a table can be spread over servers by segment.
 * Segments are too large to affect the rate.
 */
public final class PairedLayout implements Layout {
  public static final int LINE_WORDS = 8;
  static final int MIN_PROBES = 2;
  static final int MAX_PROBES = 64;

  private static final int MAX_SEGMENT_WORDS = 1 << 16;

  /** A multiplier with good spectral scores (Steele and Vigna). Each use yields fresh top bits. */
  private static final long STEP = 0xf1357aea2e62a9c5L;

  private static final long[] STEP_POWERS = stepPowers();

  /** At index t: the signed count of the t-slot subsets of a mask, by the mask's weight. */
  private static final int[][] INCLUSION_EXCLUSION = {{1}, {1, -1}, {1, -2, 1}, {1, -3, 3, -1}};

  private final Masks masks;
  private final int probes;
  private final int lines;
  private final int pairs;
  private final int segments;
  private final int segmentWords;
  private final long partitionWords;
  private final double logSlotMissChance;

  /** Refuses figures that describe no valid table, since they may come from a file. */
  public PairedLayout(int slotsPerWord, int weight, int probes, long segments, long segmentWords) {
    Checks.inRange("slots per mask", weight, 1, Masks.maxWeight(slotsPerWord));
    Checks.inRange("probes per key", probes, MIN_PROBES, MAX_PROBES);
    Checks.inRange("words per segment", segmentWords, LINE_WORDS, MAX_SEGMENT_WORDS);
    Checks.inRange("segments", segments, 1, MAX_WORDS / (probes * segmentWords / 2));
    if (segmentWords % unitWords(probes) != 0) {
      throw new IllegalArgumentException(segmentWords + " words are not whole cache lines");
    }
    this.masks = Masks.of(slotsPerWord, weight);
    this.probes = probes;
    this.lines = (probes + 1) / 2;
    this.pairs = probes / 2;
    this.segments = (int) segments;
    this.segmentWords = (int) segmentWords;
    this.partitionWords = segments * segmentWords;
    this.logSlotMissChance = StrictMath.log1p(-(double) slotsPerKey() / (double) slots());
  }

  /** Segments grow by this many words, so that a halved one is whole lines too. */
  private static int unitWords(int probes) {
    return LINE_WORDS << (probes % 2);
  }

  /** Returns how many times the smallest table with these probes fits into this many words. */
  static long unitsWithin(long words, int probes) {
    return words / (probes * unitWords(probes) / 2);
  }

  /** Cuts a table of about this many units into equal segments, rounding up or down. */
  static PairedLayout segmented(Masks masks, int probes, long units, boolean roundUp) {
    long segments = (units * unitWords(probes) - 1) / MAX_SEGMENT_WORDS + 1;
    long segmentUnits = (units + (roundUp ? segments - 1 : 0)) / segments;
    return new PairedLayout(
        masks.slotsPerWord, masks.weight, probes, segments, segmentUnits * unitWords(probes));
  }

  /** The number of cache lines that a key visits. */
  public int lines() {
    return lines;
  }

  /** Whether a key sets a second word in this line, as it does in all but an odd last one. */
  public boolean isPair(int line) {
    // The first test is redundant, but lets the JIT drop the second on the hottest path.
    return line == 0 || line < pairs;
  }

  public int weight() {
    return masks.weight;
  }

  public int segments() {
    return segments;
  }

  /** The size of each segment in the partition of one line. */
  public int segmentWords(int line) {
    return isPair(line) ? segmentWords : segmentWords >> 1;
  }

  /** The first word of one segment in the partition of one line. */
  public int segmentStart(int line, int segment) {
    return line * (int) partitionWords + segment * segmentWords(line);
  }

  /** The segment number that holds all of a key's words. */
  public int segment(long spread) {
    return (int) Hashes.reduce(spread, segments);
  }

  /** The size of the first partition, for {@link #startWord}. */
  public long partitionWords() {
    return partitionWords;
  }

  /** Names this layout's masks, for {@link #firstMask} and {@link #secondMask}. */
  public int maskTable() {
    return masks.start;
  }

  /** The first word of line 0. Static, like the rest, so that a table need not load its layout. */
  public static int startWord(long spread, long partitionWords) {
    return (int) Hashes.reduce(spread, partitionWords);
  }

  /** The first of a key's two words in one line. */
  public int firstWord(long spread, int line) {
    if (line == 0) {
      return startWord(spread, partitionWords);
    }
    return segmentStart(line, segment(spread))
        + (int) Hashes.reduce(spread * STEP_POWERS[2 * line], segmentWords(line));
  }

  /** The bits that choose a key's second word and both its masks in one line. */
  public static long choice(long spread, int line) {
    return spread * (line == 0 ? STEP : STEP_POWERS[2 * line + 1]);
  }

  /** One of the four words in the other half of the first word's line. */
  public static int secondWord(int firstWord, long choice) {
    return firstWord ^ (((int) (choice >>> 40) & 3) | 4);
  }

  public static long firstMask(int maskTable, long choice) {
    return Masks.get(maskTable, (int) (choice >>> 53));
  }

  public static long secondMask(int maskTable, long choice) {
    return Masks.get(maskTable, (int) (choice >>> 42) & (Masks.COUNT - 1));
  }

  @Override
  public int word(long spread, int probe) {
    int first = firstWord(spread, probe >> 1);
    return (probe & 1) == 0 ? first : secondWord(first, choice(spread, probe >> 1));
  }

  @Override
  public long mask(long spread, int probe) {
    long choice = choice(spread, probe >> 1);
    return (probe & 1) == 0 ? firstMask(masks.start, choice) : secondMask(masks.start, choice);
  }

  @Override
  public int words() {
    return (int) (probes * partitionWords / 2);
  }

  @Override
  public long slots() {
    return (long) words() * masks.slotsPerWord;
  }

  @Override
  public int slotsPerKey() {
    return probes * masks.weight;
  }

  @Override
  public int probes() {
    return probes;
  }

  @Override
  public double probeRate(double keys) {
    return probeRate(masks, probes, partitionWords / unitWords(probes), keys);
  }

  /** As {@link #probeRate(double)}, for a table of this many units. */
  static double probeRate(Masks masks, int probes, long units, double keys) {
    double partitionWords = (double) units * unitWords(probes);
    double pairs = StrictMath.pow(pairRate(masks, partitionWords / LINE_WORDS, keys), probes >> 1);
    return probes % 2 == 0 ? pairs : pairs * wordRate(masks, partitionWords / 2, keys);
  }

  /**
   * The chance that both masks of an absent key are covered in one partition. By inclusion and
   * exclusion it is a signed sum of the chances that t slots of one mask and u of the other are all
   * missed by every key. Nothing is assumed about the load, so it holds for a single line too.
   */
  private static double pairRate(Masks masks, double partitionLines, double keys) {
    int[] subsets = INCLUSION_EXCLUSION[masks.weight];
    double rate = 0;
    for (int t = 1; t < subsets.length; t++) {
      for (int u = 0; u <= t; u++) {
        double missesBoth = (1 - masks.touchChance[t] / 4) * (1 - masks.touchChance[u] / 4);
        double logMiss = StrictMath.log1p((missesBoth - 1) / partitionLines);
        // The signs sum to zero, so expm1 can drop the ones and keep the digits.
        rate += (t == u ? 1 : 2) * subsets[t] * subsets[u] * StrictMath.expm1(keys * logMiss);
      }
    }
    return Math.min(1, Math.max(0, rate));
  }

  /** As {@link #pairRate}, for one mask. */
  private static double wordRate(Masks masks, double partitionWords, double keys) {
    int[] subsets = INCLUSION_EXCLUSION[masks.weight];
    double rate = 0;
    for (int t = 1; t < subsets.length; t++) {
      double logMiss = StrictMath.log1p(-masks.touchChance[t] / partitionWords);
      rate += subsets[t] * StrictMath.expm1(keys * logMiss);
    }
    return Math.min(1, Math.max(0, rate));
  }

  @Override
  public double logSlotMissChance() {
    return logSlotMissChance;
  }

  private static long[] stepPowers() {
    long[] powers = new long[MAX_PROBES];
    powers[0] = 1;
    for (int i = 1; i < powers.length; i++) {
      powers[i] = powers[i - 1] * STEP;
    }
    return powers;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PairedLayout that
        && masks == that.masks
        && probes == that.probes
        && segments == that.segments
        && segmentWords == that.segmentWords;
  }

  @Override
  public int hashCode() {
    return Objects.hash(masks.weight, probes, segments, segmentWords);
  }

  @Override
  public String toString() {
    return "paired (" + probes + " x " + masks.weight + " of " + slots() + " slots)";
  }
}
