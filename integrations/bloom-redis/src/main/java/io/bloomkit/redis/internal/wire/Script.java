package io.bloomkit.redis.internal.wire;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;

/** A Lua script among this package's resources. */
public final class Script {
  public static final Script CATALOG = new Script("catalog.lua");
  public static final Script SHARD = new Script("shard.lua");

  private final byte[] source;
  private final String digest;

  private Script(String resource) {
    try (InputStream in = Objects.requireNonNull(Script.class.getResourceAsStream(resource))) {
      source = in.readAllBytes();
      digest = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(source));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Redis names scripts by SHA-1, which this JVM lacks.", e);
    }
  }

  /** Starts a call, to which the operation's own arguments are still to be added. */
  public Call call(String operation, byte[]... keys) {
    CommandArguments arguments =
        new CommandArguments(Protocol.Command.EVALSHA).add(digest).add(keys.length);
    for (byte[] key : keys) {
      arguments.add(key);
    }
    return new Call(keys[0], arguments.add(operation), this).addServerRun();
  }

  public CommandArguments load() {
    return new CommandArguments(Protocol.Command.SCRIPT).add(Protocol.Keyword.LOAD).add(source);
  }
}
