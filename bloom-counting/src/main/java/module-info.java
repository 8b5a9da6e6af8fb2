/** A counting filter with deletion, and a cache guard built on it. */
module io.bloomkit.counting {
  requires static org.jspecify;
  requires transitive io.bloomkit;

  exports io.bloomkit.counting;

  provides io.bloomkit.internal.VariantReader with
      io.bloomkit.counting.CountingFilter.Reader;
}
