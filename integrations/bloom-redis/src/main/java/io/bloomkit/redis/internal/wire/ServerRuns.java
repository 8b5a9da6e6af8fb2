package io.bloomkit.redis.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.redis.SharedFilterException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/*
 * A server that reloads a snapshot, like a promoted replica, has valid markers but may lack the
 * latest writes. So each shard is stamped with the run of the server that it was written on, and
 * each call compares that with the run behind its own connection. No connection outlives a run, so
 * one INFO for each is enough. The stamp is in the shard and not in the catalog, so that it goes
 * back in time, and moves between nodes, together with the words that it vouches for.
 *
 * A run is a word: 7 bytes of the server's run_id, then 1 if it keeps an append-only file.
 */

/** Knows which run of a server, from its start to its end, a connection leads to. Thread-safe. */
public final class ServerRuns {
  static final long APPEND_ONLY = 1;

  private static final Pattern RUN_ID = Pattern.compile("\nrun_id:(\\p{XDigit}{14})");

  private final Map<Connection, Long> known = Collections.synchronizedMap(new WeakHashMap<>());

  /** Whether a shard with this stamp has all its writes. shard.lua applies the same rule. */
  public static boolean trusts(long run, long stamp) {
    return (run >>> Byte.SIZE) == (stamp >>> Byte.SIZE) || (run & stamp & APPEND_ONLY) != 0;
  }

  public long of(Connection connection) {
    // A connection that was closed opens a new socket by itself.
    Long run = connection.isConnected() ? known.get(connection) : null;
    if (run == null) {
      run = ask(connection);
      known.put(connection, run);
    }
    return run;
  }

  public void forget() {
    known.clear();
  }

  private static long ask(Connection connection) {
    String info;
    try {
      info = new String((byte[]) connection.executeCommand(Protocol.Command.INFO), UTF_8);
    } catch (JedisDataException e) {
      throw new SharedFilterException(
          "Redis refused INFO, which bloomkit needs to notice restarts. The user must have the ACL"
              + " permission +info. The reply was: "
              + e.getMessage(),
          e);
    }
    Matcher id = RUN_ID.matcher(info);
    if (!id.find()) {
      throw new SharedFilterException(
          "The server's INFO has no run_id, which bloomkit needs to notice restarts. Connect to"
              + " Redis itself, not to a proxy.",
          null);
    } else if (info.contains("\nloading:1")) {
      // While it reads its append-only file, it reports that it has none.
      throw new SharedFilterException("Redis is still loading its data. Try again.", null);
    }
    return (HexFormat.fromHexDigitsToLong(id.group(1)) << Byte.SIZE)
        | (info.contains("\naof_enabled:1") ? APPEND_ONLY : 0);
  }
}
