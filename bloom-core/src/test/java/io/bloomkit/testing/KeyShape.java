package io.bloomkit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import java.util.List;
import java.util.function.LongFunction;

/** An endless series of distinct keys with a structure that could trip a weak hash. */
public record KeyShape<T>(String name, Funnel<? super T> funnel, LongFunction<T> key) {
  public static final KeyShape<Long> SEQUENTIAL = strided(1);

  public static final List<KeyShape<?>> ALL =
      List.of(
          SEQUENTIAL,
          strided(1000),
          strided(1L << 32),
          new KeyShape<Long>("high bits only", Funnels.longFunnel(), Long::reverse),
          new KeyShape<Integer>("small integers", Funnels.integerFunnel(), i -> (int) i),
          new KeyShape<String>(
              "common prefix",
              Funnels.stringFunnel(UTF_8),
              i -> "https://example.com/catalogue/2027/spring/outdoor/tents/item?id=" + i),
          new KeyShape<long[]>(
              "grid records",
              (point, into) -> into.putLong(point[0]).putLong(point[1]),
              i -> new long[] {i / 1000, i % 1000}));

  public static KeyShape<Long> strided(long stride) {
    return new KeyShape<>("stride " + stride, Funnels.longFunnel(), i -> i * stride);
  }

  @Override
  public String toString() {
    return name;
  }
}
