package io.bloomkit.redis.internal.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;

/** A Lua script among this package's resources. Each begins with term.lua. */
public final class Script {
  public static final Script CATALOG = new Script("catalog.lua");
  public static final Script SHARD = new Script("shard.lua");
  public static final Script UPDATE = new Script("update.lua");

  private final byte[] source;
  private final byte[] digest;

  private Script(String resource) {
    source = (read("term.lua") + read(resource)).getBytes(UTF_8);
    digest = HexFormat.of().formatHex(sha1(source)).getBytes(US_ASCII);
  }

  private static String read(String resource) {
    try (InputStream in = Objects.requireNonNull(Script.class.getResourceAsStream(resource))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] sha1(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-1").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Redis names scripts by SHA-1, which this JVM lacks.", e);
    }
  }

  /** Starts a call, to which the operation's own arguments are still to be added. */
  public Call call(String operation, byte[]... keys) {
    Call call = new Call(keys[0], new CommandArguments(Protocol.Command.EVALSHA), this);
    call.add(digest).add(keys.length);
    for (byte[] key : keys) {
      call.add(key);
    }
    return call.add(operation.getBytes(US_ASCII)).addTerm();
  }

  CommandArguments load() {
    return new CommandArguments(Protocol.Command.SCRIPT).add(Protocol.Keyword.LOAD).add(source);
  }
}
