package io.bloomkit.bench.lab;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.bench.lab.keys.KeyFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeySourceTest {
  @TempDir Path folder;

  @Test
  void builtInSources_giveDistinctKeys_andOthersForAnotherSeed() {
    for (KeySource source : KeySource.BUILT_IN) {
      assertEquals(50_000, Set.copyOf(draw(source, 1, 50_000)).size(), source.name());
      assertNotEquals(draw(source, 1, 10), draw(source, 1L << 40, 10), source.name());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 255, 256, 257, 1000})
  void file_isDrawnWithoutRepeats(int size) throws IOException {
    List<String> keys = IntStream.range(0, size).mapToObj(i -> "key " + i).toList();
    KeySource source = KeySource.file(Files.write(folder.resolve("keys.txt"), keys), UTF_8);
    assertEquals(Set.copyOf(keys), Set.copyOf(draw(source, size, size)));
  }

  @Test
  void file_asPeopleSaveIt_givesTheCleanKeys() throws IOException {
    KeyFile untidy = read("\uFEFFann\r\n\r\n  bo\t\rzoe\u0308\u00a0\nann\nzoë", UTF_8, UTF_8);
    assertEquals(new KeyFile(List.of("ann", "bo", "zoë"), 2), untidy);
    assertEquals(List.of("zoë"), read("zoë", UTF_16, UTF_16).keys());
  }

  @Test
  void file_inAnotherEncoding_isRefusedByName() {
    for (Charset saved : List.of(ISO_8859_1, UTF_16, UTF_16LE)) {
      String text = saved.equals(ISO_8859_1) ? "zoë\n" : "ann\n";
      String message = assertThrows(IOException.class, () -> read(text, saved, UTF_8)).getMessage();
      assertTrue(message.contains("keys.txt") && message.contains("KeySource.file()"), message);
    }
  }

  private KeyFile read(String text, Charset saved, Charset named) throws IOException {
    return KeyFile.read(Files.writeString(folder.resolve("keys.txt"), text, saved), named);
  }

  private static List<Object> draw(KeySource source, long seed, int count) {
    List<Object> keys = new ArrayList<>();
    source.draw(seed).forEach(0, count, keys::add, keys::add);
    return keys;
  }
}
