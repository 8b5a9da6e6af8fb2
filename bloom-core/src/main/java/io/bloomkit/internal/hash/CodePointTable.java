package io.bloomkit.internal.hash;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A map from code points to values, and the reader of the resources that such maps come from. */
final class CodePointTable<V> {
  private static final int PAGE_BITS = 8;
  private static final int PAGE_SIZE = 1 << PAGE_BITS;

  private final @Nullable Object[] @Nullable [] pages =
      new Object[(Character.MAX_CODE_POINT >> PAGE_BITS) + 1][];

  @SuppressWarnings("unchecked") // Only put stores values.
  @Nullable V get(int codePoint) {
    @Nullable Object[] page = pages[codePoint >> PAGE_BITS];
    return page == null ? null : (V) page[codePoint & (PAGE_SIZE - 1)];
  }

  void put(int codePoint, V value) {
    if (pages[codePoint >> PAGE_BITS] == null) {
      pages[codePoint >> PAGE_BITS] = new Object[PAGE_SIZE];
    }
    pages[codePoint >> PAGE_BITS][codePoint & (PAGE_SIZE - 1)] = value;
  }

  /** Returns the lines of a resource that are not comments, split at their semicolons. */
  static List<String[]> rows(String resource) {
    try (InputStream in = CodePointTable.class.getResourceAsStream(resource)) {
      Objects.requireNonNull(in, "bloom-core's resource " + resource + " is missing");
      List<String[]> rows = new ArrayList<>();
      for (String line : new String(in.readAllBytes(), US_ASCII).lines().toList()) {
        if (!line.startsWith("#")) {
          rows.add(line.split(";", -1));
        }
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Parses hexadecimal code points that have spaces between them. */
  static int[] codePoints(String field) {
    String[] numbers = field.isEmpty() ? new String[0] : field.split(" ", -1);
    int[] codePoints = new int[numbers.length];
    for (int i = 0; i < numbers.length; i++) {
      codePoints[i] = Integer.parseInt(numbers[i], 16);
    }
    return codePoints;
  }
}
