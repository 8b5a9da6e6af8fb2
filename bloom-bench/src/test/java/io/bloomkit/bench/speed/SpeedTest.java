package io.bloomkit.bench.speed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.bench.Bench;
import io.bloomkit.bench.speed.subjects.KeyType;
import io.bloomkit.bench.speed.subjects.Keys;
import io.bloomkit.bench.speed.subjects.Library;
import io.bloomkit.bench.speed.subjects.Subject;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks that the benchmark does the work that it claims to time. It asserts no speed. */
class SpeedTest {
  private static final int KEYS = 2000;

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "FLOOR")
  void everySubjectFindsItsKeysAndFewOthers(Library library) {
    boolean[] results = new boolean[KEYS];
    for (KeyType type : KeyType.values()) {
      Subject subject = library.create(type, KEYS, 0.01, 10).filled(type, KEYS);
      Keys members = Keys.queries(type, KEYS, 100, KEYS);
      assertEquals(KEYS, subject.hasLoop(members, 0, KEYS));
      assertEquals(KEYS, subject.hasBatch(members, 0, KEYS, results));
      assertTrue(subject.hasLoop(Keys.queries(type, KEYS, 0, KEYS), 0, KEYS) < KEYS / 2);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"COUNTING", "HADOOP", "COMMONS"})
  void removingSubjectsEndEmpty(Library library) {
    Subject subject = library.create(KeyType.LONG, KEYS, 0.01, 1).filled(KeyType.LONG, KEYS);
    Keys members = Keys.numbered(KeyType.LONG, 0, KEYS);
    ((Subject.Removing) subject).removeLoop(members, 0, KEYS / 2);
    ((Subject.Removing) subject).removeBatch(members, KEYS / 2, KEYS / 2);
    assertEquals(0, subject.hasLoop(members, 0, KEYS));
  }

  @ParameterizedTest
  @EnumSource
  void everyCellOfASuiteHasABaseline(Suite suite) {
    assertFalse(suite.cells().isEmpty());
    suite.cells().forEach(cell -> assertFalse(cell.baselines().isEmpty(), cell.toString()));
  }

  @Test
  void pickedCellIsReportedAndDrawn(@TempDir Path folder) throws IOException {
    Path chart = folder.resolve("speed.svg");
    String printed =
        speed(0, "--variant=guava_file --op=lookup --batch=1 --size=1000", "--chart=" + chart);
    assertTrue(printed.contains("| guava-file | lookup, long, 1k at 1e-2 |"), printed);
    assertTrue(Files.readString(chart).contains("guava-file lookup, long, 1k at 1e-2"));
  }

  @ParameterizedTest
  @CsvSource({
    "--size=0, --size",
    "--fpp=NaN, --fpp",
    "--op=remove, --op",
    "--rounds=0, --rounds",
    "--full --size=10, --full",
    "--chart=no/such/folder.svg, --chart"
  })
  void badOptionGetsOneLineNamingIt(String options, String name) {
    List<String> lines = speed(2, options).lines().toList();
    assertEquals(1, lines.size());
    assertTrue(lines.get(0).contains(name), lines.get(0));
  }

  private static String speed(int status, String options, String... more) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    String[] args =
        Stream.concat(Stream.of(("speed " + options).split(" ")), Stream.of(more))
            .toArray(String[]::new);
    assertEquals(status, Bench.commandLine().setOut(out).setErr(out).execute(args), text::toString);
    return text.toString();
  }
}
