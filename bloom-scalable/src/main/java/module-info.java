/** A filter that grows without knowing the count, and keeps its rate. */
module io.bloomkit.scalable {
  requires static org.jspecify;
  requires transitive io.bloomkit;

  exports io.bloomkit.scalable;

  provides io.bloomkit.internal.VariantReader with
      io.bloomkit.scalable.ScalableFilter.Reader;
}
