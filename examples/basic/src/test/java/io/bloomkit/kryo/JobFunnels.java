package io.bloomkit.kryo;

import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.PrimitiveSink;
import java.util.Map;

/** Funnels that neither Kryo's nor the library's class loader can see, as those of a job. */
public final class JobFunnels {
  private JobFunnels() {}

  private enum Reversed implements Funnel<String> {
    INSTANCE;

    @Override
    public void funnel(String key, PrimitiveSink into) {
      into.putUnencodedChars(new StringBuilder(key).reverse());
    }
  }

  public static Map<String, Funnel<String>> byName() {
    Funnel<String> lambda = (key, into) -> into.putUnencodedChars(key);
    return Map.of(
        "a job's enum",
        Reversed.INSTANCE,
        "a job's lambda",
        lambda,
        "a job's named lambda",
        Funnels.named("word-1", lambda));
  }
}
