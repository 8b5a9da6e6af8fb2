package io.bloomkit.redis.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bloomkit.redis.SharedFilterException;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** Lends out links: connections that lead to a primary whose term is known. Thread-safe. */
final class Links {
  record Link(HostAndPort node, Connection connection, Term term) {}

  /** The server is a replica. A new connection to the same address may lead to the primary. */
  static final class NotPrimary extends JedisException {
    private static final long serialVersionUID = 1;

    NotPrimary() {
      super("The server is a replica, whose data may be behind. Connect to the primary.");
    }
  }

  static final CommandArguments INFO_REPLICATION =
      new CommandArguments(Protocol.Command.INFO).add("replication");

  private record LastUse(Term term, long nanoTime) {}

  /** Servers and firewalls close connections that have been idle for a second or more. */
  private static final long IDLE_NANOS = Duration.ofMillis(500).toNanos();

  private final Servers servers;
  private final Executor background;
  private final Map<Connection, LastUse> uses = Collections.synchronizedMap(new WeakHashMap<>());
  private final Map<HostAndPort, Long> lastFailures = new ConcurrentHashMap<>();
  private volatile boolean standalone;

  Links(Servers servers, Executor background) {
    this.servers = servers;
    this.background = background;
  }

  /**
   * Returns a link, which the caller must {@link #release} or {@link #fail}.
   *
   * @param checkIfIdle whether to spend a round trip on making sure that an idle one still works
   * @param retryUntil the {@code nanoTime} until which a dead connection is worth replacing
   */
  Link borrow(HostAndPort node, boolean checkIfIdle, long retryUntil) {
    for (int dead = 0; ; ) {
      Connection connection = servers.connectionTo(node);
      // A connection that was closed opens a new socket by itself.
      LastUse use = connection.isConnected() ? uses.get(connection) : null;
      Long failure = lastFailures.get(node);
      if (use != null && failure != null && use.nanoTime - failure < 0) {
        // Whatever broke another connection has probably broken this one too.
        discard(connection);
      } else if (use != null && !(checkIfIdle && System.nanoTime() - use.nanoTime > IDLE_NANOS)) {
        return new Link(node, connection, use.term);
      } else {
        try {
          Term term = askTerm(connection);
          standalone = !term.isOfClusterNode();
          return new Link(node, connection, term);
        } catch (RuntimeException | Error e) {
          fail(node, connection);
          if (!(e instanceof JedisConnectionException)
              || ++dead > Providers.MAX_CONNECTIONS
              || System.nanoTime() - retryUntil > 0) {
            throw e;
          }
        }
      }
    }
  }

  /** False until a server has said so. */
  boolean leadToStandaloneServer() {
    return standalone;
  }

  static Term askTerm(Connection connection) {
    connection.sendCommand(Protocol.Command.INFO);
    String info = readInfo(connection);
    if (!Term.isOfPrimary(info)) {
      throw new NotPrimary();
    }
    return new Term(info);
  }

  static String readInfo(Connection connection) {
    try {
      return new String((byte[]) connection.getOne(), ISO_8859_1);
    } catch (JedisDataException e) {
      if (!String.valueOf(e.getMessage()).startsWith("NOPERM")) {
        throw e;
      }
      throw new SharedFilterException(
          "Redis refused INFO, which bloomkit needs to notice restarts and failovers. The user must"
              + " have the ACL permission +info.",
          e);
    }
  }

  void release(Link link) {
    uses.put(link.connection, new LastUse(link.term, System.nanoTime()));
    link.connection.close();
  }

  /** Gives up a connection, and all others to its node that have been idle since. */
  void fail(HostAndPort node, Connection connection) {
    lastFailures.put(node, System.nanoTime());
    discard(connection);
  }

  /** On another thread: closing TLS can wait for the server, and the pool then connects anew. */
  private void discard(Connection connection) {
    uses.remove(connection);
    connection.setBroken();
    background.execute(
        () -> {
          try {
            connection.close();
          } catch (JedisException e) {
            // The connection is gone all the same. The pool could not open the next one.
          }
        });
  }
}
