/** A counting filter with deletion, and a cache guard built on it. */
@SuppressWarnings("module") // bloom-redis is not visible while this module compiles.
module io.bloomkit.counting {
  requires static com.esotericsoftware.kryo;
  requires static org.jspecify;
  requires transitive io.bloomkit;

  exports io.bloomkit.counting;
  exports io.bloomkit.counting.internal to
      io.bloomkit.redis;

  provides io.bloomkit.internal.VariantReader with
      io.bloomkit.counting.CountingFilter.Reader;
}
