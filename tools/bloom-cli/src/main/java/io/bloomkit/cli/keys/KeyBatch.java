package io.bloomkit.cli.keys;

import io.bloomkit.cli.input.Lines;
import java.io.IOException;
import java.util.BitSet;

/** Some lines or rows in a buffer, each with the code that a {@link LineCoder} gave its key. */
public final class KeyBatch {
  /** Takes a batch, which is valid only during the call. */
  public interface Sink {
    void accept(KeyBatch batch) throws IOException;
  }

  /** The most entries in a batch. */
  public static final int CAPACITY = Lines.MAX_PER_FILL;

  private final byte[] bytes;
  private final long[] codes;
  private final int[] bounds;
  private final BitSet keyless = new BitSet();
  private int size;

  KeyBatch(byte[] bytes, int capacity) {
    this.bytes = bytes;
    this.codes = new long[capacity];
    this.bounds = new int[2 * capacity];
  }

  void add(long code, int start, int end) {
    codes[size++] = code;
    setLastBounds(start, end);
  }

  /** Adds a row whose key is blank. Its code is one that a real key is unlikely to have. */
  void addKeyless(int start, int end) {
    keyless.set(size);
    add(Long.MIN_VALUE, start, end);
  }

  void setLastBounds(int start, int end) {
    bounds[2 * size - 2] = start;
    bounds[2 * size - 1] = end;
  }

  void removeLast() {
    size--;
  }

  /** Overrules the answers for the rows that have no key. */
  public void answerKeyless(boolean[] answers, boolean answer) {
    for (int i = keyless.nextSetBit(0); i >= 0; i = keyless.nextSetBit(i + 1)) {
      answers[i] = answer;
    }
  }

  /** Passes the entries on, and forgets them. */
  void drainTo(Sink sink) throws IOException {
    sink.accept(this);
    size = 0;
    keyless.clear();
  }

  public int size() {
    return size;
  }

  public long[] codes() {
    return codes;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int start(int index) {
    return bounds[2 * index];
  }

  public int end(int index) {
    return bounds[2 * index + 1];
  }
}
