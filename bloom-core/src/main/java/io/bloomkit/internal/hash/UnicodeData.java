package io.bloomkit.internal.hash;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What normalising and case folding need to know about a code point. The JDK has the same facts,
 * but for its own version of Unicode, so hashes made from them would differ between JDKs.
 */
final class UnicodeData {
  private static final int[] NONE = {};

  /** Shared by the code points that text.txt leaves out. */
  private static final UnicodeData PLAIN = new UnicodeData();

  private static final CodePointTable<UnicodeData> TABLE = new CodePointTable<>();

  private static final List<UnicodeData> ENTRIES = new ArrayList<>();

  /** 0 for a base character. Marks are sorted by this. */
  int combiningClass;

  /** One step of it: the parts may decompose further. */
  int[] decomposition = NONE;

  int[] fold = NONE;

  /** Whether it composes with some code point before it. */
  boolean joinsPrevious;

  private boolean recomposes;
  private boolean plainInText = true;
  private boolean plainInCaseless = true;
  private boolean recentInText;
  private boolean recentInCaseless;

  /** The code points that this one composes with when it follows them, sorted, and the results. */
  private int[] bases = NONE;

  private int[] composites = NONE;

  static {
    for (String[] row : CodePointTable.rows("text.txt")) {
      int codePoint = Integer.parseInt(row[0], 16);
      UnicodeData data = entry(codePoint);
      data.combiningClass = row[1].isEmpty() ? 0 : Integer.parseInt(row[1]);
      data.decomposition = CodePointTable.codePoints(row[2]);
      data.fold = CodePointTable.codePoints(row[3]);
      data.recomposes = row[4].contains("c");
      data.recentInText = row[4].contains("n");
      data.recentInCaseless = data.recentInText || row[4].contains("f");
      if (data.recomposes) {
        entry(data.decomposition[1]).addComposite(data.decomposition[0], codePoint);
      }
    }
    for (int c = Hangul.FIRST_VOWEL; c <= Hangul.LAST_FINAL; c++) {
      if (Hangul.isVowel(c) || Hangul.isFinal(c)) {
        entry(c).joinsPrevious = true;
      }
    }
    for (UnicodeData data : ENTRIES) {
      data.plainInText =
          data.combiningClass == 0
              && !data.joinsPrevious
              && !data.recentInText
              && (data.decomposition.length == 0 || data.recomposes);
      data.plainInCaseless = data.plainInText && !data.recentInCaseless && !data.hasFold();
    }
  }

  private UnicodeData() {}

  static UnicodeData of(int codePoint) {
    UnicodeData data = TABLE.get(codePoint);
    return data == null ? PLAIN : data;
  }

  /** A string of plain code points is in normal form already, and none of them is recent. */
  boolean isPlain(boolean caseless) {
    return caseless ? plainInCaseless : plainInText;
  }

  /** Whether JDKs disagree on normal forms that hold this code point. */
  boolean isRecent(boolean caseless) {
    return caseless ? recentInCaseless : recentInText;
  }

  /** Whether normalising can start afresh here, whatever came before. */
  boolean startsCluster() {
    return decomposition.length > 0
        ? of(decomposition[0]).startsCluster()
        : combiningClass == 0 && !joinsPrevious;
  }

  /** Returns what this code point makes of the base before it, or -1. */
  int composeWith(int base) {
    int index = Arrays.binarySearch(bases, base);
    return index < 0 ? -1 : composites[index];
  }

  private boolean hasFold() {
    for (int part : decomposition) {
      if (of(part).hasFold()) {
        return true;
      }
    }
    return fold.length > 0;
  }

  private static UnicodeData entry(int codePoint) {
    if (TABLE.get(codePoint) == null) {
      TABLE.put(codePoint, new UnicodeData());
      ENTRIES.add(of(codePoint));
    }
    return of(codePoint);
  }

  private void addComposite(int base, int composite) {
    int index = -1 - Arrays.binarySearch(bases, base);
    bases = inserted(bases, index, base);
    composites = inserted(composites, index, composite);
    joinsPrevious = true;
  }

  private static int[] inserted(int[] array, int index, int value) {
    int[] longer = Arrays.copyOf(array, array.length + 1);
    System.arraycopy(array, index, longer, index + 1, array.length - index);
    longer[index] = value;
    return longer;
  }
}
