package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.cli.terminal.Quantities;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a process of its own can show. */
@Timeout(120)
@DisabledOnOs(OS.WINDOWS)
class ProcessTest extends CommandTestBase {
  private static Process start(String jvmOptions, Object... args) throws IOException {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Object[] jvm = {"-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")};
    return new ProcessBuilder(
            words(java, jvmOptions.split(" ", -1), jvm, Bloom.class.getName(), args).toList())
        .start();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void killedInMidSave_leavesTheEarlierKeys(boolean forcibly) throws Exception {
    build(keys(0, 1000), "--expected", "50M").ok();
    Process add = start("-Xmx256m", "add", filter, "new");
    while (fileNames().stream().noneMatch(name -> name.endsWith(".tmp"))) {
      assertTrue(add.isAlive(), "the save was never seen");
    }
    if (forcibly) {
      add.destroyForcibly();
    } else {
      add.destroy();
    }
    add.waitFor();
    assertHolds(filter, keys(0, 1000));
    if (forcibly) {
      bloom("add", filter, "later").ok();
      assertHolds(filter, keys(0, 1000) + "later\n");
    } else {
      assertEquals(List.of("keys.bloom"), fileNames());
    }
  }

  @Test
  void changesAtOnce_loseNoKeys() throws Exception {
    build("", "--expected", "10M").ok();
    List<Process> adds = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      adds.add(start("-Xmx64m", "add", filter));
    }
    // More than a pipe holds, so that every process has started before any input ends.
    for (int i = 0; i < adds.size(); i++) {
      adds.get(i).getOutputStream().write(keys(i * 20_000, (i + 1) * 20_000).getBytes(UTF_8));
    }
    for (Process add : adds) {
      add.getOutputStream().close();
    }
    for (Process add : adds) {
      Result.of(add).ok();
    }
    assertHolds(filter, keys(0, 80_000));
    assertEquals(List.of("keys.bloom"), fileNames());
  }

  @Test
  void query_answersEachLineAsItComesAndEndsQuietlyOnAClosedPipe() throws Exception {
    build("a\n").ok();
    Process query = start("-Xmx64m", "query", filter);
    try (OutputStream keys = query.getOutputStream()) {
      try (BufferedReader answers = query.inputReader(UTF_8)) {
        keys.write("a\n".getBytes(UTF_8));
        keys.flush();
        assertEquals("maybe\ta", answers.readLine());
      }
      keys.write("a\n".getBytes(UTF_8));
    }
    assertEquals(0, query.getErrorStream().readAllBytes().length);
    assertEquals(Bloom.CLOSED_PIPE, query.waitFor());
  }

  @Test
  void filterLargerThanTheHeap_answersButRefusesAChangeNamingItsSize() throws Exception {
    build("a\n", "--expected", "30M").ok();
    String size = Quantities.formatBytes(info(filter).get("sizeInBytes").getAsLong());
    Result.of(start("-Xmx16m", "add", filter, "b")).refused(size, "-Xmx");
    assertEquals("maybe\ta\n", Result.of(start("-Xmx16m", "query", filter, "a")).ok());
  }

  @Test
  void build_needsNoHeapForItsKeys() throws Exception {
    Process build = start("-Xmx24m", "build", "-", "-o", filter);
    for (int first = 0; first < 3_000_000; first += 100_000) {
      build.getOutputStream().write(keys(first, first + 100_000).getBytes(UTF_8));
    }
    Result.of(build).ok();
    assertEquals(3_000_000, info(filter).get("expectedKeys").getAsLong());
  }

  @Test
  void dedupe_withAWindow_passesMoreLinesThanItsHeapCouldRemember() throws Exception {
    // At this rate a filter takes more than 8 bytes a key, or 24 MB for these lines.
    Process dedupe =
        start("-Xmx20m", "dedupe", "--window", "4ms", "--expected", "10k", "--fpp", "1e-14");
    CompletableFuture<Long> printed =
        CompletableFuture.supplyAsync(() -> dedupe.inputReader(UTF_8).lines().count());
    try (OutputStream lines = dedupe.getOutputStream()) {
      for (int first = 0; first < 3_000_000; first += 100_000) {
        lines.write(keys(first, first + 100_000).getBytes(UTF_8));
      }
    }
    assertEquals(3_000_000, printed.get());
    assertEquals(0, dedupe.waitFor());
  }

  @Test
  void localeAndPlatformCharset_changeNothing() throws Exception {
    Path list = Files.writeString(folder.resolve("list.txt"), "TITLE\nÇAĞ\n" + keys(0, 2000));
    Object args = new Object[] {"build", list, "-o", filter, "--keys", "CASELESS"};
    String report = bloom(args).ok();
    byte[] expected = Files.readAllBytes(filter);
    String turkish = "-Duser.language=tr -Duser.country=TR -Dfile.encoding=ISO-8859-9";
    assertEquals(report, Result.of(start(turkish, args)).ok());
    assertArrayEquals(expected, Files.readAllBytes(filter));
  }
}
