package io.bloomkit.redis.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.internal.layout.Checks;
import java.util.HexFormat;
import java.util.Objects;

/** A filter's name and its keys in Redis. The part in braces picks a key's place in a cluster. */
public record FilterName(String text) {
  private static final int MAX_BYTES = 1024;

  public FilterName {
    byte[] bytes = Objects.requireNonNull(text, "name").getBytes(UTF_8);
    Checks.inRange("the name's length", bytes.length, 1, MAX_BYTES);
    if (text.contains("{") || text.contains("}") || !new String(bytes, UTF_8).equals(text)) {
      throw new IllegalArgumentException(
          "The name \"" + text + "\" must be well-formed text without { or }.");
    }
  }

  public byte[] catalogKey() {
    return ("bloomkit:{" + text + "}:catalog").getBytes(UTF_8);
  }

  byte[] clientsKey() {
    return ("bloomkit:{" + text + "}:clients").getBytes(UTF_8);
  }

  byte[] liveKey(int shard) {
    return shardKey(shard, "live");
  }

  byte[] buildKey(int shard, long generation) {
    return shardKey(shard, HexFormat.of().toHexDigits(generation));
  }

  byte[] journalKey(int shard) {
    return shardKey(shard, "journal");
  }

  private byte[] shardKey(int shard, String suffix) {
    return ("bloomkit:{" + text + ":" + shard + "}:" + suffix).getBytes(UTF_8);
  }

  @Override
  public String toString() {
    return "The shared filter \"" + text + "\"";
  }
}
