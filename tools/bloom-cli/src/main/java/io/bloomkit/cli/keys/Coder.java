package io.bloomkit.cli.keys;

import java.util.function.ToLongFunction;

/** Reduces each key to the one long that a command needs of it, usually its hash. */
public record Coder<T>(KeyType<T> type, ToLongFunction<T> code) {
  public static <T> Coder<T> hashing(KeyType<T> type) {
    return new Coder<>(type, type.funnel()::hash);
  }
}
