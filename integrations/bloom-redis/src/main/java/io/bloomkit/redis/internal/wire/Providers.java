package io.bloomkit.redis.internal.wire;

import io.bloomkit.internal.layout.Checks;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.providers.PooledConnectionProvider;
import redis.clients.jedis.util.JedisURIHelper;

/**
 * Turns addresses into pools of connections in which every wait has a limit. It uses only what
 * Jedis has had since 6.0, because Spring Boot chooses the version.
 */
public final class Providers {
  static final int MAX_CONNECTIONS = 64;

  /** URI itself finds no host in a name with an underscore, which containers often have. */
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?<start>rediss?://(?:[^:@/]*:[^@/]*@)?)(?<host>[\\w.-]+|\\[[^]]+])"
              + "(?::(?<port>\\d{1,5}))?(?<end>(?:/\\d{0,9})?(?:\\?.*)?)");

  private Providers() {}

  public static ConnectionProvider toServer(
      URI server, Duration timeout, @Nullable SSLContext tls) {
    return new PooledConnectionProvider(
        address(server), client(server, timeout, tls), pool(timeout));
  }

  /** Checks the arguments now. The supplier throws unless a seed answers. */
  public static Supplier<ConnectionProvider> toCluster(
      List<URI> seeds, Duration timeout, @Nullable SSLContext tls) {
    Checks.keyCount("the number of seed nodes", seeds.size());
    Set<HostAndPort> nodes = seeds.stream().map(Providers::address).collect(Collectors.toSet());
    JedisClientConfig client = client(seeds.get(0), timeout, tls);
    return () -> new ClusterConnectionProvider(nodes, client, pool(timeout));
  }

  private static Matcher parse(URI uri) {
    Matcher parts = ADDRESS.matcher(uri.toString());
    if (!parts.matches()) {
      // The address itself stays out of the message, since it may hold a password.
      throw new IllegalArgumentException(
          "An address has the form redis://[[user]:password@]host:port[/db], or rediss:// for TLS.");
    }
    return parts;
  }

  private static HostAndPort address(URI uri) {
    Matcher parts = parse(uri);
    String port = Objects.requireNonNullElse(parts.group("port"), "" + Protocol.DEFAULT_PORT);
    Checks.inRange("the port", Integer.parseInt(port), 1, 65_535);
    return new HostAndPort(parts.group("host"), Integer.parseInt(port));
  }

  // What replaces ssl() would ignore the JVM's default SSLContext, and its client certificate.
  @SuppressWarnings("deprecation")
  private static JedisClientConfig client(URI address, Duration timeout, @Nullable SSLContext tls) {
    Checks.inRange("the timeout in milliseconds", timeout.toMillis(), 1, Integer.MAX_VALUE);
    Matcher parts = parse(address);
    URI uri = URI.create(parts.group("start") + "host" + parts.group("end"));
    // Jedis checks that a certificate is for the right host only from 7.5 on.
    SSLParameters checkHostName = new SSLParameters();
    checkHostName.setEndpointIdentificationAlgorithm("HTTPS");
    return DefaultJedisClientConfig.builder()
        .user(JedisURIHelper.getUser(uri))
        .password(JedisURIHelper.getPassword(uri))
        .database(JedisURIHelper.getDBIndex(uri))
        .protocol(JedisURIHelper.getRedisProtocol(uri))
        .ssl(JedisURIHelper.isRedisSSLScheme(uri))
        .sslParameters(checkHostName)
        .sslSocketFactory(tls == null ? null : tls.getSocketFactory())
        .timeoutMillis((int) timeout.toMillis())
        .build();
  }

  private static ConnectionPoolConfig pool(Duration timeout) {
    ConnectionPoolConfig pool = new ConnectionPoolConfig();
    pool.setMaxTotal(MAX_CONNECTIONS);
    pool.setMaxIdle(MAX_CONNECTIONS);
    pool.setMaxWait(timeout);
    pool.setJmxEnabled(false);
    return pool;
  }
}
