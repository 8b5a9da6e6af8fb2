package io.bloomkit.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.internal.hash.Spaces;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The cells of one row without their quotes, as ranges in the buffer of {@link Lines}. */
final class Cells {
  private final byte[] bytes;
  private int[] bounds = new int[32];
  private int size;

  Cells(byte[] bytes) {
    this.bytes = bytes;
  }

  void clear() {
    size = 0;
  }

  void add(int start, int end) {
    if (2 * size == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
    }
    bounds[2 * size] = start;
    bounds[2 * size + 1] = end;
    size++;
  }

  int size() {
    return size;
  }

  int start(int index) {
    return bounds[2 * index];
  }

  int end(int index) {
    return bounds[2 * index + 1];
  }

  /** Returns the number of cells without the blank ones at the end, which spreadsheets add. */
  int width() {
    int width = size;
    while (width > 0 && isBlank(width - 1)) {
      width--;
    }
    return width;
  }

  private boolean isBlank(int index) {
    for (int i = start(index); i < end(index); i++) {
      if (bytes[i] != ' ' && bytes[i] != '\t') {
        return false;
      }
    }
    return true;
  }

  /** Returns the cells as text, without spaces at either end. */
  List<String> texts() {
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      texts.add(Spaces.strip(new String(bytes, start(i), end(i) - start(i), UTF_8)));
    }
    return texts;
  }
}
