package io.bloomkit.internal;

/** The kinds of filter that the file format knows. */
public enum Kind {
  STANDARD(1, Cells.BITS, "standard filter", "StandardBloomFilter.readFrom"),
  COUNTING(2, Cells.COUNTERS, "counting filter", "CountingBloomFilter.readFrom"),
  SCALABLE(3, Cells.BITS, "scalable filter", "ScalableBloomFilter.readFrom"),
  SNAPSHOT(4, Cells.FLAGS, "snapshot of a counting filter", "FilterFiles.read");

  final int code;
  final String description;
  final String reader;
  private final Cells cells;

  Kind(int code, Cells cells, String description, String reader) {
    this.code = code;
    this.cells = cells;
    this.description = description;
    this.reader = reader;
  }

  public Cells cells() {
    return cells;
  }
}
