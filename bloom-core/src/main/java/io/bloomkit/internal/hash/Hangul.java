package io.bloomkit.internal.hash;

/** Korean syllables, which Unicode numbers by their initial, vowel and optional final letter. */
final class Hangul {
  static final int FIRST_VOWEL = 0x1161;
  static final int LAST_FINAL = 0x11c2;

  private static final int FIRST_SYLLABLE = 0xac00;
  private static final int FIRST_INITIAL = 0x1100;
  private static final int NO_FINAL = 0x11a7;
  private static final int INITIALS = 19;
  private static final int VOWELS = 21;

  /** Counts "no final letter" as one. */
  private static final int FINALS = 28;

  private Hangul() {}

  static boolean isVowel(int c) {
    return c >= FIRST_VOWEL && c < FIRST_VOWEL + VOWELS;
  }

  static boolean isFinal(int c) {
    return c > NO_FINAL && c <= LAST_FINAL;
  }

  static boolean isSyllable(int c) {
    return c >= FIRST_SYLLABLE && c < FIRST_SYLLABLE + INITIALS * VOWELS * FINALS;
  }

  static int initialOf(int syllable) {
    return FIRST_INITIAL + (syllable - FIRST_SYLLABLE) / FINALS / VOWELS;
  }

  static int vowelOf(int syllable) {
    return FIRST_VOWEL + (syllable - FIRST_SYLLABLE) / FINALS % VOWELS;
  }

  /** For a syllable without a final letter, {@link #isFinal} is false of the result. */
  static int finalOf(int syllable) {
    return NO_FINAL + (syllable - FIRST_SYLLABLE) % FINALS;
  }

  /** Returns the syllable that the two make, or -1. */
  static int compose(int first, int second) {
    if (isVowel(second) && first >= FIRST_INITIAL && first < FIRST_INITIAL + INITIALS) {
      return FIRST_SYLLABLE + ((first - FIRST_INITIAL) * VOWELS + second - FIRST_VOWEL) * FINALS;
    } else if (isFinal(second) && isSyllable(first) && finalOf(first) == NO_FINAL) {
      return first + second - NO_FINAL;
    }
    return -1;
  }
}
