/** Filters that several servers share through Redis or Valkey. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Jedis is one.
module io.bloomkit.redis {
  requires static org.jspecify;
  requires transitive io.bloomkit;
  requires transitive io.bloomkit.counting;
  requires transitive redis.clients.jedis;
  // Jedis needs these, but as an automatic module cannot say so.
  requires org.apache.commons.pool2;
  requires org.slf4j;

  exports io.bloomkit.redis;
}
