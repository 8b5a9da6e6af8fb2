package io.bloomkit.cli.keys;

/** What a command does with its keys, as far as that changes how they are read. */
public enum Purpose {
  /** A table file must name its column, or the new filter would be useless. */
  BUILD,
  /** Only the keys matter. */
  USE_KEYS,
  /** A table's header is printed, and batches hold its whole rows. */
  SELECT_ROWS,
  /** As {@link #SELECT_ROWS}, and a table that is read as whole lines is no mistake. */
  DEDUPE;

  boolean printsRows() {
    return this == SELECT_ROWS || this == DEDUPE;
  }
}
