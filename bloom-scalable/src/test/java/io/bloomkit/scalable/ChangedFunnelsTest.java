package io.bloomkit.scalable;

import static io.bloomkit.Funnels.caselessFunnel;
import static io.bloomkit.testing.Released.assertFinds;
import static io.bloomkit.testing.Released.text;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.FilterFiles;
import io.bloomkit.Funnel;
import io.bloomkit.testing.Released;
import io.bloomkit.testing.Stored;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangedFunnelsTest {
  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void aReleasedFileKeepsItsKeysAsItGrows(int jdk) throws IOException {
    ScalableBloomFilter<CharSequence> old =
        ScalableBloomFilter.readFrom(
            Released.stream("scalable-" + jdk + ".bloom"), caselessFunnel());
    int stages = old.stageCount();
    assertTrue(text("").stream().noneMatch(old::put));
    old.putEach(text("other"));
    assertTrue(old.stageCount() > stages);
    ScalableBloomFilter<CharSequence> read =
        ScalableBloomFilter.readFrom(Stored.stream(old.copy()), caselessFunnel());
    assertFinds(read, caselessFunnel(), text(""));
    assertFinds(read, caselessFunnel(), text("other"));
    read.clear();
    assertFalse(read.mightContain("\u2c2f"));
  }

  @Test
  void newFilesRecordTheirHashing() throws IOException {
    Funnel<CharSequence> funnel = Released.NAMED_LAMBDA;
    long marked = caselessFunnel().hash("\u2c2f");
    for (BloomFilter<CharSequence> filter :
        List.<BloomFilter<CharSequence>>of(
            ScalableBloomFilter.create(funnel, 100, 1e-6),
            ExpiringBloomFilter.create(funnel, Duration.ofDays(1), 100, 1e-6))) {
      filter.putEach(text(""));
      assertFalse(FilterFiles.read(Stored.stream(filter), funnel).mightContainHash(marked));
      assertThrows(
          IOException.class, () -> FilterFiles.read(Stored.stream(filter), Released.NAMED_STRING));
    }
  }
}
