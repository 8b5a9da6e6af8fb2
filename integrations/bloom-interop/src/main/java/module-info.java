/** Reads and writes the filter files of Guava and Spark. */
module io.bloomkit.interop {
  requires static com.esotericsoftware.kryo;
  requires static org.jspecify;
  requires transitive io.bloomkit;
  requires com.dynatrace.hash4j;

  exports io.bloomkit.interop;
}
