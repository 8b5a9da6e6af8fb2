package io.bloomkit.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsernamesTest {
  @TempDir Path folder;

  @Test
  void namesAreTakenInAnyCaseAfterARestart() throws Exception {
    try (Usernames names = new Usernames(folder)) {
      assertFalse(names.isTaken("Night_Owl"));
      assertTrue(names.register("Night_Owl"));
      assertFalse(names.register("NIGHT_OWL"));
    }
    try (Usernames names = new Usernames(folder)) {
      assertEquals(0, names.queries(), "the table was scanned");
      assertTrue(names.isTaken("night_owl"));
      assertFalse(names.register("night_owl"));
    }
  }

  @Test
  void nameRegisteredBeforeACrashIsTaken() throws Exception {
    new Usernames(folder).close();
    // The second opens while the first has saved nothing, as it would after a crash.
    try (Usernames crashed = new Usernames(folder)) {
      crashed.register("Late");
      try (Usernames restarted = new Usernames(folder)) {
        assertTrue(restarted.isTaken("late"));
      }
    }
  }

  @Test
  void otherCharactersAreRefused() throws Exception {
    try (Usernames names = new Usernames(folder)) {
      for (String name : List.of("", "two words", "İ", "x'--", "x".repeat(31))) {
        assertThrows(IllegalArgumentException.class, () -> names.isTaken(name));
        assertThrows(IllegalArgumentException.class, () -> names.register(name));
      }
    }
  }

  @Test
  void mainChecksFreeNamesWithFewQueries() throws Throwable {
    long[] figures = Figures.printedBy(() -> Usernames.main(new String[0]));
    assertEquals(10_000, figures[0]);
    Figures.assertRateAtMost(Usernames.FPP, figures[1], 10_000);
  }
}
