/** Filters that grow and keep their rate: one for an unknown count, and one whose keys expire. */
module io.bloomkit.scalable {
  requires static com.esotericsoftware.kryo;
  requires static org.jspecify;
  requires transitive io.bloomkit;

  exports io.bloomkit.scalable;

  provides io.bloomkit.internal.VariantReader with
      io.bloomkit.scalable.ScalableFilter.Reader;
}
