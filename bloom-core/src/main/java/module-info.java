/** The shared interface, the standard filter, keys, sizing and the file format. */
@SuppressWarnings("module") // The sibling modules are not visible while this one compiles.
module io.bloomkit {
  requires static com.esotericsoftware.kryo;
  requires static org.jspecify;
  requires com.dynatrace.hash4j;

  exports io.bloomkit;
  exports io.bloomkit.internal to
      com.esotericsoftware.kryo,
      io.bloomkit.counting,
      io.bloomkit.scalable,
      io.bloomkit.interop,
      io.bloomkit.redis;
  exports io.bloomkit.internal.hash to
      io.bloomkit.counting,
      io.bloomkit.scalable,
      io.bloomkit.interop,
      io.bloomkit.redis,
      io.bloomkit.cli,
      io.bloomkit.bench.lab;
  exports io.bloomkit.internal.layout to
      io.bloomkit.counting,
      io.bloomkit.scalable,
      io.bloomkit.interop,
      io.bloomkit.redis,
      io.bloomkit.cli,
      io.bloomkit.bench.lab;
  exports io.bloomkit.internal.table to
      io.bloomkit.counting,
      io.bloomkit.scalable,
      io.bloomkit.interop,
      io.bloomkit.redis;
  exports io.bloomkit.internal.format to
      io.bloomkit.counting,
      io.bloomkit.scalable,
      io.bloomkit.interop,
      io.bloomkit.redis;

  // Makes the JVM load the variants' modules even if the application does not require them.
  uses io.bloomkit.internal.VariantReader;
}
