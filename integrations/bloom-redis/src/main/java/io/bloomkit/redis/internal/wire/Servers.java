package io.bloomkit.redis.internal.wire;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.bloomkit.redis.SharedFilterException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.providers.ConnectionProvider;

/** Knows which server holds a key, and has connections to it. Thread-safe. */
final class Servers {
  /** Stands for the server when there is no cluster, and the provider alone knows its address. */
  static final HostAndPort THE_ONLY_ONE = new HostAndPort("", 0);

  private final Supplier<ConnectionProvider> opener;
  private final Executor background;

  /** Null until a cluster has answered for the first time. */
  private volatile @Nullable ConnectionProvider provider;

  private volatile @Nullable Throwable whyNotOpen;
  private CompletableFuture<?> renewal = CompletableFuture.completedFuture(true);
  private boolean closed;

  /** A cluster that is down is no error yet, so that an application can start without it. */
  Servers(Supplier<ConnectionProvider> opener, Executor background) {
    this.opener = opener;
    this.background = background;
    open();
    if (provider == null && !(whyNotOpen instanceof JedisConnectionException)) {
      throw new SharedFilterException(notOpen(), whyNotOpen);
    }
  }

  private void open() {
    try {
      ConnectionProvider opened = opener.get();
      synchronized (this) {
        provider = opened;
        if (closed) {
          close();
        }
      }
    } catch (JedisException e) {
      whyNotOpen = e.getSuppressed().length > 0 ? e.getSuppressed()[0] : e;
    }
  }

  private String notOpen() {
    return "No seed answered as a node of a cluster: " + whyNotOpen;
  }

  private ConnectionProvider provider() {
    ConnectionProvider known = provider;
    if (known == null) {
      throw new JedisConnectionException(notOpen());
    }
    return known;
  }

  boolean isCluster() {
    return provider == null || provider instanceof ClusterConnectionProvider;
  }

  HostAndPort nodeFor(Call call) {
    if (!(provider() instanceof ClusterConnectionProvider cluster)) {
      return THE_ONLY_ONE;
    }
    HostAndPort node = call.redirect != null ? call.redirect : cluster.getNode(call.slot());
    if (node == null) {
      throw new JedisConnectionException("No node serves slot " + call.slot() + ".");
    }
    return node;
  }

  Connection connectionTo(HostAndPort node) {
    return provider() instanceof ClusterConnectionProvider cluster
        ? cluster.getConnection(node)
        : provider().getConnection();
  }

  /** Asks a cluster anew which node has which slots. Each silent node costs that a timeout. */
  void renewSlots() {
    if (isCluster()) {
      CompletableFuture<?> unused = startRenewal();
    }
  }

  void renewSlotsAndWait(long atMostNanos) {
    if (isCluster()) {
      startRenewal().copy().completeOnTimeout(null, atMostNanos, NANOSECONDS).join();
    }
  }

  private synchronized CompletableFuture<?> startRenewal() {
    if (renewal.isDone()) {
      // A failure shows in the calls that need the slots.
      renewal = CompletableFuture.runAsync(this::renew, background).exceptionally(e -> null);
    }
    return renewal;
  }

  private void renew() {
    if (provider instanceof ClusterConnectionProvider cluster) {
      cluster.renewSlotCache();
    } else {
      open();
    }
  }

  synchronized void close() {
    closed = true;
    try {
      if (provider != null) {
        provider().close();
      }
    } catch (Exception e) {
      throw new SharedFilterException("The connections to Redis could not be closed.", e);
    }
  }
}
