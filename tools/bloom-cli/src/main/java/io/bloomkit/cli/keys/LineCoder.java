package io.bloomkit.cli.keys;

import java.util.function.ToLongFunction;

/** Reduces each line to the one long that a command needs of it, usually its key's hash. */
public interface LineCoder {
  /**
   * Adds a line or a cell of the batch's buffer to the batch, unless it is blank.
   *
   * @param plain whether the line is known to be ASCII without control characters, in a buffer with
   *     room for {@code Ascii} to read past it
   * @throws io.bloomkit.cli.input.BadLine if the line is not a key
   */
  void add(KeyBatch batch, int start, int end, boolean plain);

  KeyType<?> type();

  /** Parses each line, and applies a function to its key. */
  record Parsing<T>(KeyType<T> type, ToLongFunction<T> code) implements LineCoder {
    @Override
    public void add(KeyBatch batch, int start, int end, boolean plain) {
      T key = type.parser().parse(batch.bytes(), start, end);
      if (key != null) {
        batch.add(code.applyAsLong(key), start, end);
      }
    }
  }
}
