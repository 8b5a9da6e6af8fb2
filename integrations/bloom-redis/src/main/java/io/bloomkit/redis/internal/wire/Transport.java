package io.bloomkit.redis.internal.wire;

import io.bloomkit.redis.SharedFilterException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.providers.ConnectionProvider;

/** Sends calls to one server or a cluster, in one pipeline for each server. Thread-safe. */
public final class Transport implements AutoCloseable {
  /** The arguments of a single key's call, which fit in any socket's buffer. */
  private static final int FEW_ARGUMENTS = 256;

  private final ExecutorService background = Timers.pool("bloomkit-redis-connections");
  private final ScheduledExecutorService watchdogs = Timers.executor("bloomkit-redis-watchdog", 1);
  private final Servers servers;
  private final Links links;
  private final Duration timeout;
  private volatile boolean closed;

  public Transport(Supplier<ConnectionProvider> provider, Duration timeout) {
    this.servers = new Servers(provider, background);
    this.links = new Links(servers, background);
    this.timeout = timeout;
  }

  /** Whether one call may name keys of several shards, which a cluster's node refuses. */
  public boolean allowsSeveralShards() {
    return links.leadToStandaloneServer();
  }

  public Object send(Call call) {
    send(List.of(call), call.arguments.size() > FEW_ARGUMENTS);
    return call.reply();
  }

  /** Returns the replies in order. If it throws, any of the calls may have run. */
  public List<Object> send(List<Call> calls) {
    return calls.size() == 1 ? List.of(send(calls.get(0))) : sendBulky(calls);
  }

  private void send(List<Call> calls, boolean bulky) {
    if (closed) {
      throw new IllegalStateException("These RedisFilters have been closed.");
    }
    try {
      new Delivery(servers, links, timeout, bulky ? watchdogs : null).deliver(calls);
    } catch (JedisException e) {
      servers.renewSlots();
      boolean refused = e instanceof JedisDataException || e instanceof Links.NotPrimary;
      throw new SharedFilterException(
          "Redis " + (refused ? "refused a call: " : "did not answer: ") + describe(e), e);
    }
  }

  /** Jedis words some failures, such as a bad certificate, only as "Failed to create socket". */
  private static String describe(JedisException failure) {
    String message = String.valueOf(failure.getMessage());
    Throwable cause = failure.getCause();
    return cause == null || message.contains(cause.toString()) ? message : message + " " + cause;
  }

  /** As {@link #send(List)}, for calls with long arguments. */
  public List<Object> sendBulky(List<Call> calls) {
    send(calls, true);
    return calls.stream().map(Call::reply).toList();
  }

  @Override
  public void close() {
    closed = true;
    watchdogs.shutdownNow();
    background.shutdown();
    servers.close();
  }
}
