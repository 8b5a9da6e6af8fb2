package io.bloomkit.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LsmStoreTest {
  @TempDir Path folder;

  @Test
  void answersAsAMapDoesAcrossRestarts() throws IOException {
    Map<String, String> model = new HashMap<>();
    SplittableRandom random = new SplittableRandom(1);
    for (int start = 0; start < 3; start++) {
      try (LsmStore store = new LsmStore(folder, 70)) {
        for (int step = 0; step < 500; step++) {
          String key = "é" + random.nextInt(600);
          model.put(key, start + "/" + step);
          store.put(key, model.get(key));
        }
        for (int i = 0; i < 700; i++) {
          assertEquals(model.get("é" + i), store.get("é" + i));
        }
      }
    }
  }

  @Test
  void oversizedRowIsRefusedAndTheOthersAreKept() throws IOException {
    try (LsmStore store = new LsmStore(folder, 10)) {
      store.put("small", "value");
      assertThrows(IllegalArgumentException.class, () -> store.put("large", "x".repeat(70_000)));
    }
    try (LsmStore store = new LsmStore(folder, 10)) {
      assertEquals("value", store.get("small"));
    }
  }

  @Test
  void mainSearchesFewTablesInVain() throws Throwable {
    long[] figures = Figures.printedBy(() -> LsmStore.main(new String[0]));
    assertEquals(1000, figures[0]);
    long inVain = figures[2] - figures[0];
    Figures.assertRateAtMost(TableFile.FPP, inVain, inVain + figures[3]);
  }
}
