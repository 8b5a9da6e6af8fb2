package io.bloomkit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomQuery;
import io.bloomkit.FilterFiles;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import java.io.ByteArrayInputStream;
import java.io.IOException;

/** The stored files that every later release must read, and write alike. Never regenerate them. */
public final class Golden {
  public static final Funnel<CharSequence> FUNNEL = Funnels.stringFunnel(UTF_8);
  public static final int KEYS = 200;

  private static final KeyShape<String> SHAPE = new KeyShape<>("golden", FUNNEL, i -> "key-" + i);

  private Golden() {}

  public static void fill(BloomFilter<String> filter) {
    filter.putEach(Rates.keys(SHAPE, 0, KEYS));
  }

  public static void assertPinned(Class<?> owner, String file, BloomQuery<String> rebuilt)
      throws IOException {
    byte[] golden = Stored.resource(owner, file);
    BloomQuery<String> read = FilterFiles.read(new ByteArrayInputStream(golden), FUNNEL);
    assertEquals(KEYS, Rates.hits(read, SHAPE, 0, KEYS));
    assertArrayEquals(golden, Stored.bytes(rebuilt));
    FormatReader independent = new FormatReader(golden);
    for (String key : Rates.keys(SHAPE, 0, 20_000)) {
      assertEquals(read.mightContain(key), independent.mightContain(FUNNEL.hash(key)), key);
    }
  }
}
