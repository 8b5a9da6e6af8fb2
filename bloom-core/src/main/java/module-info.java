/** The shared interface, the standard filter, keys, sizing and the file format. */
@SuppressWarnings("module") // The sibling modules are not visible while this one compiles.
module io.bloomkit {
  requires static org.jspecify;
  requires com.dynatrace.hash4j;

  exports io.bloomkit;
  exports io.bloomkit.internal to
      io.bloomkit.counting,
      io.bloomkit.scalable,
      io.bloomkit.interop,
      io.bloomkit.redis;

  uses io.bloomkit.internal.VariantReader;
}
