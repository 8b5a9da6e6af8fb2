package io.bloomkit.cli.input;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lines of a list, the rows of a table, or the values of JSON. */
public interface Items {
  /**
   * All of its strings are {@link Utf8}.
   *
   * @param written the whole item, short of its last line feed
   * @param cells the chosen ones, or none for a header
   */
  record Item(String written, List<String> cells) {}

  /** Gives null at the end. After a {@link BadLine} it goes on with the next item. */
  @Nullable Item next() throws IOException;

  /** Names the latest item in a message, as "Line 7" does. */
  String place();

  /** Returns false while a bad item would leave the later ones misread, as a bad header does. */
  default boolean maySkip() {
    return true;
  }
}
