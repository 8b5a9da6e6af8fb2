package io.bloomkit.redis.internal.wire;

import io.bloomkit.redis.SharedFilterException;
import io.bloomkit.redis.internal.wire.Links.Link;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

/*
 * Jedis' own clients send a command again when a connection fails, which would count a key twice or
 * take a put's win away. So this takes only connections and the slot map from Jedis, and sends a put
 * or a remove again only when it is certain that the server did not run it.
 *
 * A server can be demoted, resynced and promoted while a connection to it stays open. So every
 * pipeline ends with INFO REPLICATION, which shows whether the replies came from the expected term.
 */

/** Sends some calls, round after round, until each has its reply. Not thread-safe. */
final class Delivery {
  /** Enough for a stale slot map, a migration and an empty script cache at once. */
  private static final int IMMEDIATE_ROUNDS = 4;

  private static final Duration PAUSE = Duration.ofMillis(50);

  private final Servers servers;
  private final Links links;
  private final Duration timeout;
  private final @Nullable ScheduledExecutorService watchdogs;

  /** A failure after this time was probably a timeout, which must not be waited out twice. */
  private final long retryUntil;

  private int reconnectsLeft = 2;

  /** Only calls that may not fit in the socket's buffer need {@code watchdogs}. */
  Delivery(
      Servers servers,
      Links links,
      Duration timeout,
      @Nullable ScheduledExecutorService watchdogs) {
    this.servers = servers;
    this.links = links;
    this.timeout = timeout;
    this.watchdogs = watchdogs;
    this.retryUntil = System.nanoTime() + timeout.toNanos() / 2;
  }

  void deliver(List<Call> calls) {
    List<Call> pending = calls;
    for (int round = 1; !pending.isEmpty(); round++) {
      if (round > IMMEDIATE_ROUNDS) {
        if (PAUSE.multipliedBy(round - IMMEDIATE_ROUNDS).compareTo(timeout) > 0) {
          throw new JedisException("It kept asking for the call to be sent again.");
        }
        Timers.sleep(PAUSE);
      }
      try {
        sendRound(pending);
      } catch (JedisConnectionException | Links.NotPrimary e) {
        reconnectOrThrow(e);
      }
      pending = unanswered(pending);
    }
  }

  private void sendRound(List<Call> calls) {
    if (!servers.isCluster()) {
      exchange(Servers.THE_ONLY_ONE, calls);
      return;
    }
    Map<HostAndPort, List<Call>> shares = new HashMap<>();
    for (Call call : calls) {
      shares.computeIfAbsent(servers.nodeFor(call), unused -> new ArrayList<>()).add(call);
    }
    shares.forEach(this::exchange);
  }

  private void reconnectOrThrow(JedisException failure) {
    long nanosLeft = retryUntil - System.nanoTime();
    if (nanosLeft < 0 || reconnectsLeft-- == 0) {
      throw failure;
    }
    servers.renewSlotsAndWait(nanosLeft);
  }

  /** Leaves a call without a reply if it is to be sent again. */
  private void exchange(HostAndPort node, List<Call> calls) {
    Link link = links.borrow(node, calls.get(0).script != null, retryUntil);
    boolean sameTerm;
    Term term;
    try {
      sameTerm = link.term().isUnchangedIn(pipeline(link, calls));
      term = sameTerm ? link.term() : Links.askTerm(link.connection());
    } catch (RuntimeException | Error e) {
      // Replies may be outstanding, and the connection's next user would take them for its own.
      links.fail(node, link.connection());
      for (Call call : calls) {
        if (!call.isRepeatable() && !(call.reply instanceof JedisDataException)) {
          reconnectsLeft = 0;
        }
        call.reply = null;
      }
      throw e;
    }
    for (Call call : calls) {
      call.termAfter = term;
      call.reply = sameTerm || !call.isRepeatable() ? call.reply : null;
    }
    if (sameTerm) {
      links.release(link);
    } else {
      links.fail(node, link.connection());
    }
  }

  /** Returns the server's INFO REPLICATION from just after the calls. */
  private String pipeline(Link link, List<Call> calls) {
    Connection connection = link.connection();
    try (Watchdog watchdog = new Watchdog(connection)) {
      if (watchdogs != null) {
        watchdog.start(watchdogs);
      }
      loadScripts(connection, calls);
      for (Call call : calls) {
        if (call.asking) {
          connection.sendCommand(Protocol.Command.ASKING);
        }
        call.termBefore = link.term();
        connection.sendCommand(call.arguments);
        watchdog.progress();
      }
      connection.sendCommand(Links.INFO_REPLICATION);
      for (Call call : calls) {
        // Unlike getOne, getMany hands back an error reply in place of throwing it.
        List<Object> replies = connection.getMany(call.asking ? 2 : 1);
        call.reply = replies.get(replies.size() - 1);
        watchdog.progress();
      }
      return Links.readInfo(connection);
    }
  }

  private static void loadScripts(Connection connection, List<Call> calls) {
    Script loaded = null;
    for (Call call : calls) {
      if (call.needsScript && call.script != null && call.script != loaded) {
        loaded = call.script;
        connection.executeCommand(loaded.load());
      }
    }
  }

  /** Prepares the calls that are to be sent again, and throws any refusal that is final. */
  private List<Call> unanswered(List<Call> calls) {
    List<Call> again = new ArrayList<>();
    JedisDataException clusterDown = null;
    for (Call call : calls) {
      if (call.reply instanceof JedisNoScriptException) {
        call.needsScript = true;
      } else if (call.reply instanceof JedisRedirectionException redirection) {
        follow(call, redirection);
      } else if (call.reply instanceof JedisDataException refusal) {
        String message = String.valueOf(refusal.getMessage());
        if (message.startsWith("CLUSTERDOWN")) {
          clusterDown = refusal;
        } else if (!message.startsWith("TRYAGAIN")) {
          throw refusal;
        }
        call.redirectTo(null, false);
      } else if (call.reply == null) {
        call.redirectTo(null, false);
      } else {
        continue;
      }
      call.reply = null;
      again.add(call);
    }
    if (clusterDown != null) {
      // A node that was removed from its cluster says this too.
      reconnectOrThrow(clusterDown);
    }
    return again;
  }

  private void follow(Call call, JedisRedirectionException redirection) {
    if (!servers.isCluster()) {
      throw new SharedFilterException(
          "This server is part of a cluster. Use RedisFilters.connectToCluster.", redirection);
    }
    call.redirectTo(redirection.getTargetNode(), redirection instanceof JedisAskDataException);
    if (!call.asking) {
      servers.renewSlots();
    }
  }
}
