package io.bloomkit.redis.internal.wire;

import io.bloomkit.internal.layout.Checks;
import io.bloomkit.redis.SharedFilterException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.providers.PooledConnectionProvider;
import redis.clients.jedis.util.JedisURIHelper;

/** Turns addresses into pools of connections in which every wait has a limit. */
public final class Connections {
  private static final int MAX_FOR_EACH_SERVER = 64;

  private Connections() {}

  public static ConnectionProvider toServer(URI server, Duration timeout) {
    return new PooledConnectionProvider(address(server), client(server, timeout), pool(timeout));
  }

  public static ConnectionProvider toCluster(List<URI> seeds, Duration timeout) {
    Checks.keyCount("the number of seed nodes", seeds.size());
    Set<HostAndPort> nodes = seeds.stream().map(Connections::address).collect(Collectors.toSet());
    try {
      return new ClusterConnectionProvider(nodes, client(seeds.get(0), timeout), pool(timeout));
    } catch (JedisException e) {
      Throwable reason = e.getSuppressed().length > 0 ? e.getSuppressed()[0] : e;
      throw new SharedFilterException(
          "None of " + nodes + " answered as a node of a cluster: " + reason.getMessage(), e);
    }
  }

  private static HostAndPort address(URI uri) {
    boolean redis = JedisURIHelper.isRedisScheme(uri) || JedisURIHelper.isRedisSSLScheme(uri);
    if (!redis || !JedisURIHelper.isValid(uri)) {
      // The address itself stays out of the message, since it may hold a password.
      throw new IllegalArgumentException(
          "An address needs a scheme, a host and a port: redis://[user:password@]host:port[/db],"
              + " or rediss:// for TLS.");
    }
    return JedisURIHelper.getHostAndPort(uri);
  }

  private static JedisClientConfig client(URI uri, Duration timeout) {
    Checks.inRange("the timeout in milliseconds", timeout.toMillis(), 1, Integer.MAX_VALUE);
    return DefaultJedisClientConfig.builder(uri).timeoutMillis((int) timeout.toMillis()).build();
  }

  private static ConnectionPoolConfig pool(Duration timeout) {
    ConnectionPoolConfig pool = new ConnectionPoolConfig();
    pool.setMaxTotal(MAX_FOR_EACH_SERVER);
    pool.setMaxIdle(MAX_FOR_EACH_SERVER);
    pool.setMaxWait(timeout);
    pool.setJmxEnabled(false);
    return pool;
  }
}
