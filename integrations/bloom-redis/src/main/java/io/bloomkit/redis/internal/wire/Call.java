package io.bloomkit.redis.internal.wire;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.args.Rawable;
import redis.clients.jedis.util.JedisClusterCRC16;

/** One command and, once it has been sent, its reply. Not thread-safe. */
public final class Call {
  final CommandArguments arguments;
  final @Nullable Script script;

  /** Decides which node of a cluster gets the call. */
  private final byte[] key;

  // What became of the last attempt, and what the server asked for.
  @Nullable Object reply;
  @Nullable Term termBefore;
  @Nullable Term termAfter;
  @Nullable HostAndPort redirect;
  boolean asking;
  boolean needsScript;

  Call(byte[] key, CommandArguments arguments, @Nullable Script script) {
    this.key = key;
    this.arguments = arguments;
    this.script = script;
  }

  /** Starts a command that only reads. */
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

  /** Adds the term of whichever server gets this call. */
  Call addTerm() {
    return add(() -> termBefore().encoded());
  }

  public Object reply() {
    return Objects.requireNonNull(reply);
  }

  /** The term that the server was last known to be in when this was sent. */
  public Term termBefore() {
    return Objects.requireNonNull(termBefore);
  }

  /** The server's term just after it replied. It differs only if the call is not repeatable. */
  public Term termAfter() {
    return Objects.requireNonNull(termAfter);
  }

  /** Whether running it twice does no harm. A second put would lose its win, or count twice. */
  boolean isRepeatable() {
    return script != Script.UPDATE;
  }

  /** With a null node, the slot map decides again. */
  void redirectTo(@Nullable HostAndPort node, boolean ask) {
    redirect = node;
    asking = ask;
  }

  int slot() {
    return JedisClusterCRC16.getSlot(key);
  }
}
