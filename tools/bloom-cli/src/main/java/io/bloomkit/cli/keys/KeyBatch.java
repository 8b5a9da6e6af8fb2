package io.bloomkit.cli.keys;

import io.bloomkit.cli.terminal.Output;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The keys that have been read since the last pause, each with its code and its text. */
public final class KeyBatch {
  /** Takes a batch, which is valid only during the call. */
  public interface Sink {
    void accept(KeyBatch batch) throws IOException;
  }

  /** What each entry prints as, or null for a further key of the same row. */
  private final List<@Nullable String> texts = new ArrayList<>();

  private final BitSet keyless = new BitSet();
  private long[] codes = new long[16];
  private boolean[] answers = new boolean[codes.length];

  void add(long code, @Nullable String text) {
    if (size() == codes.length) {
      codes = Arrays.copyOf(codes, 2 * codes.length);
      answers = new boolean[codes.length];
    }
    codes[size()] = code;
    texts.add(text);
  }

  /** Adds a row whose key is blank. Its code is one that a real key is unlikely to have. */
  void addKeyless(String text) {
    keyless.set(size());
    add(Long.MIN_VALUE, text);
  }

  /**
   * Prints the rows that have this answer for any of their keys or, for false, for all of them.
   * Returns whether any row's answer is true.
   */
  public boolean printRows(boolean wanted, boolean ifKeyless, Output out) {
    boolean anyTrue = false;
    boolean answer = false;
    for (int i = 0, first = 0; i < size(); i++) {
      answer |= keyless.get(i) ? ifKeyless : answers[i];
      if (i + 1 == size() || texts.get(i + 1) != null) {
        if (answer == wanted) {
          out.printLine("", text(first));
        }
        anyTrue |= answer;
        answer = false;
        first = i + 1;
      }
    }
    return anyTrue;
  }

  /** Passes the entries on, and forgets them. */
  void drainTo(Sink sink) throws IOException {
    sink.accept(this);
    texts.clear();
    keyless.clear();
  }

  public int size() {
    return texts.size();
  }

  public long[] codes() {
    return codes;
  }

  /** Room for an answer to each code. */
  public boolean[] answers() {
    return answers;
  }

  public String text(int index) {
    return Objects.requireNonNull(texts.get(index));
  }
}
