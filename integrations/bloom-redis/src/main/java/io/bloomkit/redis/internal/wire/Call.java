package io.bloomkit.redis.internal.wire;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.args.Rawable;
import redis.clients.jedis.util.JedisClusterCRC16;

/** One command, with the key that decides which server gets it. */
public final class Call {
  private final byte[] key;
  private final CommandArguments arguments;
  private final @Nullable Script script;
  private long serverRun;

  Call(byte[] key, CommandArguments arguments, @Nullable Script script) {
    this.key = key;
    this.arguments = arguments;
    this.script = script;
  }

  public static Call of(Protocol.Command command, byte[] key) {
    return new Call(key, new CommandArguments(command).add(key), null);
  }

  public Call add(Rawable argument) {
    arguments.add(argument);
    return this;
  }

  public Call add(byte[] argument) {
    return add(() -> argument);
  }

  public Call add(long argument) {
    return add(Protocol.toByteArray(argument));
  }

  /** Adds the {@linkplain ServerRuns run} of whichever server gets this call. */
  Call addServerRun() {
    return add(() -> ByteBuffer.allocate(Long.BYTES).putLong(serverRun).array());
  }

  void sendingTo(long run) {
    serverRun = run;
  }

  /** The run of the server that replied. */
  public long serverRun() {
    return serverRun;
  }

  int slot() {
    return JedisClusterCRC16.getSlot(key);
  }

  CommandArguments arguments() {
    return arguments;
  }

  public @Nullable Script script() {
    return script;
  }
}
