package io.bloomkit.internal.hash;

import java.util.Arrays;
import java.util.function.IntConsumer;

/*
 * java.text.Normalizer does the same job, but with the JDK's version of Unicode, in new strings, and
 * in quadratic time on a long run of combining marks.
 */

/**
 * Brings text to Unicode's normal form C, and folds its case on the way if asked. It works on one
 * cluster at a time: a base character, and whatever after it can combine with it. Not thread-safe.
 */
final class NormalText {
  private static final int USUAL_CLUSTER = 4;

  private int[] cluster = new int[USUAL_CLUSTER];
  private int[] spare = new int[USUAL_CLUSTER];
  private int length;

  /** A quick test, which may give false for text that is normal. */
  static boolean isPlainlyNormal(String text, boolean caseless) {
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      if (!UnicodeData.of(c).isPlain(caseless)) {
        return false;
      }
      i += Character.charCount(c);
    }
    return true;
  }

  /** Passes on the normal form's code points, and returns whether any of them is recent. */
  boolean write(String text, boolean caseless, IntConsumer out) {
    boolean recent = false;
    // A plain code point is held back as it is, since it changes only if a mark follows.
    int plain = -1;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      UnicodeData data = UnicodeData.of(c);
      boolean isPlain = data.isPlain(caseless);
      if (isPlain || data.startsCluster()) {
        recent |= finishCluster(plain, caseless, out);
      } else if (plain >= 0) {
        addDecomposed(plain);
      }
      plain = isPlain ? c : -1;
      if (!isPlain) {
        addDecomposed(c);
      }
    }
    return finishCluster(plain, caseless, out) || recent;
  }

  private boolean finishCluster(int plain, boolean caseless, IntConsumer out) {
    if (plain >= 0) {
      out.accept(plain);
      return false;
    }
    sortMarks();
    if (caseless) {
      foldCase();
    }
    compose();
    boolean recent = false;
    for (int i = 0; i < length; i++) {
      recent |= UnicodeData.of(cluster[i]).isRecent(caseless);
      out.accept(cluster[i]);
    }
    length = 0;
    return recent;
  }

  /** Hangul syllables stay whole, since composing would only put them together again. */
  private void addDecomposed(int c) {
    int[] parts = UnicodeData.of(c).decomposition;
    if (parts.length == 0) {
      add(c);
    }
    for (int part : parts) {
      addDecomposed(part);
    }
  }

  private void add(int c) {
    if (length == cluster.length) {
      cluster = Arrays.copyOf(cluster, 2 * length);
      spare = Arrays.copyOf(spare, 2 * length);
    }
    cluster[length++] = c;
  }

  private void sortMarks() {
    for (int start = 0; start < length - 1; ) {
      int end = start;
      while (end < length && classOf(cluster[end]) != 0) {
        end++;
      }
      if (end - start > 1) {
        sortMarks(start, end);
      }
      start = end + 1;
    }
  }

  /** A stable sort in linear time: one pass for each class that occurs, of fewer than 60. */
  private void sortMarks(int start, int end) {
    System.arraycopy(cluster, start, spare, start, end - start);
    int wanted = 0;
    for (int sorted = start; sorted < end; ) {
      int next = Integer.MAX_VALUE;
      for (int i = start; i < end; i++) {
        int found = classOf(spare[i]);
        if (found == wanted) {
          cluster[sorted++] = spare[i];
        } else if (found > wanted) {
          next = Math.min(next, found);
        }
      }
      wanted = next;
    }
  }

  /** Folds give only base characters that do not decompose, so the cluster stays sorted. */
  private void foldCase() {
    int count = length;
    int[] unfolded = cluster;
    cluster = spare;
    spare = unfolded;
    length = 0;
    for (int i = 0; i < count; i++) {
      int[] fold = UnicodeData.of(unfolded[i]).fold;
      if (fold.length == 0) {
        add(unfolded[i]);
      }
      for (int c : fold) {
        add(c);
      }
    }
  }

  private void compose() {
    int kept = 0;
    int base = -1;
    int lastClass = 0;
    for (int i = 0; i < length; i++) {
      int c = cluster[i];
      UnicodeData data = UnicodeData.of(c);
      // Anything between the base and this code point blocks it, unless its class is lower.
      boolean reaches = base >= 0 && (base == kept - 1 || lastClass < data.combiningClass);
      int composite =
          reaches && data.joinsPrevious
              ? Math.max(data.composeWith(cluster[base]), Hangul.compose(cluster[base], c))
              : -1;
      if (composite >= 0) {
        cluster[base] = composite;
      } else {
        lastClass = data.combiningClass;
        base = lastClass == 0 ? kept : base;
        cluster[kept++] = c;
      }
    }
    length = kept;
  }

  private static int classOf(int c) {
    return UnicodeData.of(c).combiningClass;
  }
}
