package io.bloomkit.cli.keys;

import java.io.IOException;

/** Some lines in a buffer, each with the code that a {@link LineCoder} gave it. */
public final class KeyBatch {
  /** Takes a batch, which is valid only during the call. */
  public interface Sink {
    void accept(KeyBatch batch) throws IOException;
  }

  /** The most lines in a batch: a chunk may be all line ends. */
  public static final int CAPACITY = Decoding.CHUNK;

  private final byte[] bytes;
  private final long[] codes;
  private final int[] bounds;
  private int size;

  KeyBatch(byte[] bytes, int capacity) {
    this.bytes = bytes;
    this.codes = new long[capacity];
    this.bounds = new int[2 * capacity];
  }

  public void add(long code, int start, int end) {
    bounds[2 * size] = start;
    bounds[2 * size + 1] = end;
    codes[size++] = code;
  }

  /** Passes the lines on, and forgets them. */
  void drainTo(Sink sink) throws IOException {
    sink.accept(this);
    size = 0;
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
