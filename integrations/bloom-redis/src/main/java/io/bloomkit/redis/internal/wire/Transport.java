package io.bloomkit.redis.internal.wire;

import io.bloomkit.redis.SharedFilterException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.util.Pool;

/*
 * Jedis' own clients send a command again when a connection fails, which would count a key twice or
 * take a put's win away. So this takes only connections and the slot map from Jedis, and repeats a
 * call only when the server has said that it did not run it: MOVED, ASK, TRYAGAIN or NOSCRIPT.
 */

/** Runs calls on one server or a cluster, each at most once, in one pipeline for each server. */
public final class Transport implements AutoCloseable {
  /** Enough for a stale slot map, a migration and an empty script cache at once. */
  private static final int IMMEDIATE_ROUNDS = 4;

  private static final int MAX_ROUNDS = 44;
  private static final Duration PAUSE = Duration.ofMillis(50);

  /** The arguments of a single key's call, which fit in any socket's buffer. */
  private static final int FEW_ARGUMENTS = 256;

  private final ConnectionProvider connections;
  private final @Nullable ClusterConnectionProvider cluster;
  private final ScheduledExecutorService watchdogs = Timers.executor("bloomkit-redis-watchdog", 1);
  private final ServerRuns runs = new ServerRuns();
  private volatile boolean slotsStale;
  private volatile boolean closed;

  /** A call on its way, with what the server has asked for so far. */
  private static final class Attempt {
    final Call call;
    @Nullable Object reply;
    @Nullable HostAndPort redirect;
    boolean asking;
    boolean needsScript;

    Attempt(Call call) {
      this.call = call;
    }
  }

  public Transport(ConnectionProvider connections) {
    this.connections = Objects.requireNonNull(connections, "connections");
    this.cluster = connections instanceof ClusterConnectionProvider nodes ? nodes : null;
  }

  /** Has later calls see a change in the servers' settings. */
  public void forgetServers() {
    runs.forget();
  }

  public Object run(Call call) {
    return run(List.of(call)).get(0);
  }

  /** Returns the replies in order. If it throws, any of the calls may have run. */
  public List<Object> run(List<Call> calls) {
    boolean small = calls.size() == 1 && calls.get(0).arguments().size() <= FEW_ARGUMENTS;
    return run(calls, !small);
  }

  /** As {@link #run(List)}, for calls with long arguments. */
  public List<Object> runBulky(List<Call> calls) {
    return run(calls, true);
  }

  private List<Object> run(List<Call> calls, boolean watched) {
    if (closed) {
      throw new IllegalStateException("These RedisFilters have been closed.");
    }
    List<Attempt> attempts = calls.stream().map(Attempt::new).toList();
    try {
      List<Attempt> pending = attempts;
      for (int round = 1; !pending.isEmpty(); round++) {
        if (round > IMMEDIATE_ROUNDS) {
          Timers.sleep(PAUSE);
        }
        pending = runRound(pending, watched, round == MAX_ROUNDS);
      }
    } catch (JedisException e) {
      throw failure(e);
    }
    return attempts.stream().map(attempt -> Objects.requireNonNull(attempt.reply)).toList();
  }

  private static SharedFilterException failure(JedisException cause) {
    String what = cause instanceof JedisDataException ? "refused a call" : "did not answer";
    return new SharedFilterException("Redis " + what + ": " + cause.getMessage(), cause);
  }

  /** Returns the attempts that did not run. */
  private List<Attempt> runRound(List<Attempt> attempts, boolean watched, boolean last) {
    if (cluster == null) {
      exchange(null, attempts, watched);
    } else {
      byNode(cluster, attempts).forEach((node, share) -> exchange(node, share, watched));
    }
    List<Attempt> again = new ArrayList<>();
    for (Attempt attempt : attempts) {
      if (attempt.reply instanceof JedisDataException refusal) {
        if (last || !prepareRepeat(attempt, refusal)) {
          throw refusal;
        }
        again.add(attempt);
      }
    }
    return again;
  }

  private Map<HostAndPort, List<Attempt>> byNode(
      ClusterConnectionProvider nodes, List<Attempt> attempts) {
    if (slotsStale) {
      slotsStale = false;
      nodes.renewSlotCache();
    }
    Map<HostAndPort, List<Attempt>> shares = new HashMap<>();
    for (Attempt attempt : attempts) {
      int slot = attempt.call.slot();
      HostAndPort node = attempt.redirect != null ? attempt.redirect : nodes.getNode(slot);
      if (node == null) {
        slotsStale = true;
        throw new SharedFilterException("No node of the cluster serves slot " + slot + ".", null);
      }
      shares.computeIfAbsent(node, unused -> new ArrayList<>()).add(attempt);
    }
    return shares;
  }

  private void exchange(@Nullable HostAndPort node, List<Attempt> attempts, boolean watched) {
    try (Connection connection =
            cluster == null ? connections.getConnection() : cluster.getConnection(node);
        Watchdog watchdog = new Watchdog(connection)) {
      if (watched) {
        watchdog.start(watchdogs);
      }
      try {
        pipeline(connection, attempts, watchdog);
      } catch (RuntimeException | Error e) {
        // Replies may be outstanding, and the connection's next user would take them for its own.
        connection.setBroken();
        throw e;
      }
    } catch (JedisConnectionException e) {
      slotsStale = true;
      discardIdleConnections(node);
      throw e;
    }
  }

  private void pipeline(Connection connection, List<Attempt> attempts, Watchdog watchdog) {
    long run = runs.of(connection);
    List<Script> scripts = new ArrayList<>();
    for (Attempt attempt : attempts) {
      Script script = attempt.call.script();
      if (attempt.needsScript && script != null && !scripts.contains(script)) {
        scripts.add(script);
        connection.executeCommand(script.load());
      }
    }
    for (Attempt attempt : attempts) {
      if (attempt.asking) {
        connection.sendCommand(Protocol.Command.ASKING);
      }
      attempt.call.sendingTo(run);
      connection.sendCommand(attempt.call.arguments());
      watchdog.progress();
    }
    for (Attempt attempt : attempts) {
      // Unlike getOne, getMany hands back an error reply in place of throwing it.
      List<Object> replies = connection.getMany(attempt.asking ? 2 : 1);
      attempt.reply = replies.get(replies.size() - 1);
      watchdog.progress();
    }
  }

  private boolean prepareRepeat(Attempt attempt, JedisDataException refusal) {
    if (refusal instanceof JedisNoScriptException) {
      attempt.needsScript = true;
      return true;
    } else if (refusal instanceof JedisRedirectionException redirection) {
      if (cluster == null) {
        throw new SharedFilterException(
            "This server is part of a cluster. Use RedisFilters.connectToCluster.", refusal);
      }
      attempt.redirect = redirection.getTargetNode();
      attempt.asking = redirection instanceof JedisAskDataException;
      if (!attempt.asking) {
        slotsStale = true;
      }
      return true;
    }
    attempt.redirect = null;
    attempt.asking = false;
    return String.valueOf(refusal.getMessage()).startsWith("TRYAGAIN");
  }

  /** After a restart they are all dead, and each would fail one more call. */
  private void discardIdleConnections(@Nullable HostAndPort node) {
    connections
        .getConnectionMap()
        .forEach(
            (address, value) -> {
              boolean affected = node == null || node.toString().equals(address);
              if (affected && value instanceof Pool<?> pool) {
                pool.clear();
              }
            });
  }

  @Override
  public void close() {
    closed = true;
    watchdogs.shutdownNow();
    try {
      connections.close();
    } catch (Exception e) {
      throw new SharedFilterException("The connections to Redis could not be closed.", e);
    }
  }
}
