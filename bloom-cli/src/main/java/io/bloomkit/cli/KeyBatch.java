package io.bloomkit.cli;

import java.io.IOException;

/** Some lines in a buffer, each with the code that a {@link LineCoder} gave it. */
final class KeyBatch {
  /** Takes a batch, which is valid only during the call. */
  interface Sink {
    void accept(KeyBatch batch) throws IOException;
  }

  /** The most lines in a batch: a chunk may be all line ends. */
  static final int CAPACITY = Decoding.CHUNK;

  private final byte[] bytes;
  private final long[] codes;
  private final int[] bounds;
  private int size;

  KeyBatch(byte[] bytes, int capacity) {
    this.bytes = bytes;
    this.codes = new long[capacity];
    this.bounds = new int[2 * capacity];
  }

  void add(long code, int start, int end) {
    bounds[2 * size] = start;
    bounds[2 * size + 1] = end;
    codes[size++] = code;
  }

  /** Passes the lines on, and forgets them. */
  void drainTo(Sink sink) throws IOException {
    sink.accept(this);
    size = 0;
  }

  int size() {
    return size;
  }

  long[] codes() {
    return codes;
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int index) {
    return bounds[2 * index];
  }

  int end(int index) {
    return bounds[2 * index + 1];
  }
}
