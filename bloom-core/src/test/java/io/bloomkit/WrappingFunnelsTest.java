package io.bloomkit;

import static io.bloomkit.Funnels.integerFunnel;
import static io.bloomkit.Funnels.named;
import static io.bloomkit.Funnels.sequentialFunnel;
import static io.bloomkit.testing.Released.NAMED_LAMBDA;
import static io.bloomkit.testing.Released.NAMED_STRING;
import static io.bloomkit.testing.Released.NESTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.testing.Released;
import io.bloomkit.testing.Stored;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class WrappingFunnelsTest {
  @Test
  void oneNameDoesNotHideTwoHashings() throws IOException {
    List<Funnel<CharSequence>> funnels =
        List.of(
            NAMED_STRING,
            NAMED_LAMBDA,
            named("u", Funnels.textFunnel()),
            named("u", named("inner", Funnels.caselessFunnel())));
    for (Funnel<CharSequence> writer : funnels) {
      StandardBloomFilter<String> written = BloomFilter.create(writer, 100, 0.01);
      written.put("Key");
      for (Funnel<CharSequence> reader : funnels) {
        if (reader.equals(writer)) {
          assertTrue(FilterFiles.read(Stored.stream(written), reader).mightContain("Key"));
          continue;
        }
        String message =
            assertThrows(IOException.class, () -> FilterFiles.read(Stored.stream(written), reader))
                .getMessage();
        assertTrue(message.contains("hashes differently"), message);
        assertThrows(
            IOException.class,
            () -> FilterFiles.wrap(ByteBuffer.wrap(Stored.bytes(written)), reader));
        assertThrows(
            IllegalArgumentException.class,
            () -> written.putAll(BloomFilter.create(reader, 100, 0.01)));
      }
    }
  }

  @Test
  void oldFilesOfTwoHashingsDoNotMerge() throws IOException {
    StandardBloomFilter<String> direct =
        StandardBloomFilter.readFrom(Released.stream("named-string.bloom"), NAMED_STRING);
    assertFalse(
        direct.isCompatible(
            StandardBloomFilter.readFrom(Released.stream("named-lambda.bloom"), NAMED_LAMBDA)));
  }

  @Test
  void aNameKeepsThePrimitiveCalls() {
    BloomFilter<Long> longs = BloomFilter.create(named("id", Funnels.longFunnel()), 100, 0.01);
    longs.putLong(7);
    longs.putLongs(new long[] {8}, 0, 1);
    assertTrue(longs.mightContain(7L) && longs.mightContain(8L));
    BloomFilter<byte[]> bytes = BloomFilter.create(named("b", Funnels.byteArrayFunnel()), 9, 0.01);
    bytes.putBytes(new byte[] {1, 2}, 1, 1);
    assertTrue(bytes.mightContain(new byte[] {2}));

    Funnel<Long> fields = named("id", (key, into) -> into.putLong(key));
    assertThrows(IllegalStateException.class, () -> BloomFilter.create(fields, 9, 0.01).putLong(7));
  }

  @Test
  void theEndsOfInnerListsMatter() {
    List<List<List<Integer>>> keys =
        List.of(
            List.of(List.of(1), List.of(2, 3)),
            List.of(List.of(1, 2), List.of(3)),
            List.of(List.of(1, 2, 3)),
            List.of(List.of(1, 2, 3), List.of()),
            List.of(List.of(), List.of(1, 2, 3)),
            List.of(List.of()),
            List.of());
    var throughName = sequentialFunnel(named("inner", sequentialFunnel(integerFunnel())));
    assertEquals(keys.size(), keys.stream().map(NESTED::hash).distinct().count());
    assertEquals(keys.size(), keys.stream().map(throughName::hash).distinct().count());
    BloomFilter<List<List<Integer>>> filter = BloomFilter.create(NESTED, 100, 1e-6);
    assertTrue(keys.stream().allMatch(filter::put));

    var threeDeep = sequentialFunnel(NESTED);
    assertNotEquals(threeDeep.hash(List.of(keys.get(0))), threeDeep.hash(List.of(keys.get(1))));
  }
}
