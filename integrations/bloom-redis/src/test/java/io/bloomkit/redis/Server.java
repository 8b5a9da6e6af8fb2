package io.bloomkit.redis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.redis.internal.wire.Providers;
import io.bloomkit.redis.internal.wire.Timing;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.providers.PooledConnectionProvider;

/** A server of the test's own, without persistence. -Dredis.server names another program. */
public final class Server implements AutoCloseable {
  public static final String HOST = "127.0.0.1";

  static final Duration PATIENCE = Duration.ofSeconds(30);

  /** A timeout too long for a busy machine to reach, and short waits otherwise. */
  static final Timing QUICK =
      new Timing(PATIENCE, Timing.DEFAULT.lease(), Duration.ofMillis(25), Duration.ofMillis(100));

  public final int port = freePort();
  private final Path folder = Files.createTempDirectory("bloomkit-redis");
  private final List<String> command = new ArrayList<>();
  private Process process;

  public Server(String... options) throws Exception {
    this("save \"\"\nrepl-diskless-sync-delay 0\nhz 100\n", List.of(options));
  }

  private Server(String configuration, List<String> options) throws Exception {
    command.add(System.getProperty("redis.server", "redis-server"));
    command.add(Files.writeString(folder.resolve("conf"), configuration).toString());
    command.addAll(List.of("--bind", HOST, "--port", Integer.toString(port)));
    command.addAll(options);
    start();
  }

  static Server clusterNode(String busPort) throws Exception {
    return new Server(
        "--cluster-enabled",
        "yes",
        "--cluster-port",
        busPort,
        "--cluster-announce-ip",
        HOST,
        "--cluster-allow-replica-migration",
        "no");
  }

  void meet(Server other, String busPort) {
    admin(
        jedis ->
            jedis.sendCommand(Protocol.Command.CLUSTER, "MEET", HOST, "" + other.port, busPort));
  }

  void awaitCluster() throws Exception {
    await("the cluster", () -> admin(Jedis::clusterInfo).contains("state:ok"));
  }

  static Server sentinel(String name, Server primary) throws Exception {
    return new Server(
        "sentinel monitor %s %s %s 1\nsentinel down-after-milliseconds %s 2000\n"
            .formatted(name, HOST, primary.port, name),
        List.of("--sentinel"));
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  public static void await(String what, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      assertTrue(System.nanoTime() - start < PATIENCE.toNanos(), "gave up waiting for " + what);
      Thread.sleep(10);
    }
  }

  /** Waits on the log, since whatever answers on the port need not be this process. */
  public void start() throws Exception {
    Path log = folder.resolve("log");
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    await(
        "the server to start",
        () -> {
          assertTrue(process.isAlive(), Files.readString(log));
          return Files.readString(log).matches("(?s).*(Ready to accept connections|\\+monitor).*");
        });
  }

  URI uri() {
    return URI.create("redis://" + HOST + ":" + port);
  }

  HostAndPort address() {
    return new HostAndPort(HOST, port);
  }

  RedisFilters connect() {
    return connect(QUICK);
  }

  RedisFilters connect(Timing timing) {
    return new RedisFilters(() -> Providers.toServer(uri(), PATIENCE, null), timing);
  }

  /** A client that shows its connection to {@code hook} before each round trip. */
  RedisFilters connect(Timing timing, Duration timeout, Consumer<Connection> hook) {
    JedisClientConfig config =
        DefaultJedisClientConfig.builder().timeoutMillis((int) timeout.toMillis()).build();
    return new RedisFilters(
        () ->
            new PooledConnectionProvider(address(), config) {
              @Override
              public Connection getConnection() {
                Connection connection = super.getConnection();
                hook.accept(connection);
                return connection;
              }
            },
        timing);
  }

  public <R> R admin(Function<Jedis, R> call) {
    try (Jedis jedis = new Jedis(HOST, port, (int) PATIENCE.toMillis())) {
      return call.apply(jedis);
    }
  }

  List<String> keys(String pattern) {
    return admin(jedis -> jedis.keys(pattern)).stream().sorted().toList();
  }

  void delete(String key) {
    assertEquals(1, (long) admin(jedis -> jedis.del(key)));
  }

  String info(String field) {
    return admin(Jedis::info).split("\n" + field + ":", 2)[1].lines().findFirst().orElseThrow();
  }

  /** Waits until the server's clock has passed the latest deadline in these fields of a hash. */
  void awaitDeadlines(String hash, String fieldPrefix) throws Exception {
    long latest =
        admin(jedis -> jedis.hgetAll(hash)).entrySet().stream()
            .filter(field -> field.getKey().startsWith(fieldPrefix))
            .mapToLong(field -> Long.parseLong(field.getValue().split(":", -1)[0]))
            .max()
            .orElseThrow();
    await("the deadline", () -> Long.parseLong(info("server_time_usec")) / 1000 > latest);
  }

  /** Makes it a replica, and waits for its sync. */
  void follow(Server primary) throws Exception {
    admin(jedis -> jedis.replicaof(HOST, primary.port));
    await("the sync", () -> info("master_link_status").equals("up"));
  }

  /** STOP leaves its sockets open, but unread and unanswered until CONT. */
  void signal(String name) throws Exception {
    assertEquals(0, new ProcessBuilder("kill", "-" + name, "" + process.pid()).start().waitFor());
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Kills it, and starts it from what it has saved, with these further options. */
  void crash(String... options) throws Exception {
    kill();
    command.addAll(List.of(options));
    start();
  }

  @Override
  public void close() throws IOException {
    kill();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
