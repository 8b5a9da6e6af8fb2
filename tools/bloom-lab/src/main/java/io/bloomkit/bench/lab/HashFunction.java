package io.bloomkit.bench.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.bloomkit.Funnels;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * A hash to try in place of the standard filter's own. Several threads call it at once. Numeric
 * keys reach it as their decimal digits.
 */
public record HashFunction(String name, ToLongFunction<String> function) {
  /** The default hash first, then others in falling order of repute. */
  public static final List<HashFunction> BUILT_IN =
      List.of(
          new HashFunction("XXH3", Funnels.stringFunnel(UTF_8)::hash),
          new HashFunction(
              "Murmur3", key -> Hashing.murmur3_128().hashBytes(key.getBytes(UTF_8)).asLong()),
          new HashFunction("FNV-1a", HashFunction::fnv1a),
          new HashFunction("String.hashCode", String::hashCode),
          new HashFunction("char-sum", key -> key.chars().asLongStream().sum()));

  private static long fnv1a(String key) {
    long hash = 0xcbf29ce484222325L;
    for (byte next : key.getBytes(UTF_8)) {
      hash = (hash ^ Byte.toUnsignedInt(next)) * 0x100000001b3L;
    }
    return hash;
  }
}
