package io.bloomkit.interop;

/** The four kinds of file. They differ in their headers and in how a hash becomes positions. */
enum Format {
  GUAVA_32("Guava MURMUR128_MITZ_32", 0, 6),
  GUAVA_64("Guava MURMUR128_MITZ_64", 1, 6),
  SPARK_V1("Spark V1", 1, 12),
  SPARK_V2("Spark V2", 2, 16);

  final String title;

  /** Guava's strategy byte, or Spark's version. */
  final int code;

  final int headerBytes;

  Format(String title, int code, int headerBytes) {
    this.title = title;
    this.code = code;
    this.headerBytes = headerBytes;
  }

  boolean isGuava() {
    return this == GUAVA_32 || this == GUAVA_64;
  }

  /** Whether positions are computed in 32 bits, so that none reaches 2^31. */
  boolean isNarrow() {
    return this == GUAVA_32 || this == SPARK_V1;
  }
}
