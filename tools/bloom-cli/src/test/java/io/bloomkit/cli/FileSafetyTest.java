package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.FilterFiles;
import io.bloomkit.Funnels;
import io.bloomkit.cli.files.ChangeWatch;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Output;
import io.bloomkit.cli.terminal.Progress;
import io.bloomkit.cli.terminal.Streams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;

class FileSafetyTest extends CommandTestBase {
  @Test
  void buildAndMerge_replaceAnotherKindOfFileOnlyIfForced() throws IOException {
    build("a\n").ok();
    Path mine = folder.resolve("mine");
    Object[] build = {"build", "-", "-o", mine};
    Object[] merge = {"merge", filter, "-o", mine};
    for (Object command : List.of(build, merge)) {
      // A PNG image starts with the same byte as a filter.
      for (String contents : List.of("a\n", "\u0089PNG")) {
        Files.writeString(mine, contents, ISO_8859_1);
        pipe("a\n", command).refused("not a bloomkit filter", "--force");
        assertEquals(contents, Files.readString(mine, ISO_8859_1));
      }
      pipe("a\n", command, "--force").ok();
      assertHolds(mine, "a\n");
      Files.writeString(mine, "");
      pipe("a\n", command).ok();
    }
  }

  @Test
  void build_ofNoKeys_replacesAFilterOnlyIfForced() throws IOException {
    build("a\n").ok();
    assertRefusedHarmlessly(() -> build(""), "no keys", "--force");
    assertRefusedHarmlessly(() -> build("key,n\n", "--column", "key"), "no keys");
    build("", "--force").ok();
    assertEquals(1, bloom("query", filter, "a").status());
  }

  /** Gives the keys twice, and runs the action once the first half has been answered. */
  private Result queryAround(Executable action) {
    InputStream second =
        new ByteArrayInputStream(keys(0, 5000).getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            if (pos == 0) {
              assertDoesNotThrow(action);
            }
            return super.read(into, offset, length);
          }
        };
    InputStream first = new ByteArrayInputStream(keys(0, 5000).getBytes(UTF_8));
    return pipe(new SequenceInputStream(first, second), "query", filter, "--absent");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void query_ofAFileThatIsOverwritten_printsNoWrongAnswer() throws IOException {
    byte[] other = filterOf(keys(5000, 10_000));
    FileTime old = FileTime.fromMillis(1_000_000);
    List<Executable> changes =
        List.of(
            () -> Files.write(filter, other),
            () -> Files.write(filter, new byte[0]),
            () -> Files.setLastModifiedTime(Files.write(filter, other), old),
            () -> Files.write(filter, Arrays.copyOf(other, 4000), StandardOpenOption.WRITE),
            () -> Files.write(Files.move(filter, folder.resolve("moved")), other));
    for (Executable change : changes) {
      build(keys(0, 5000)).ok();
      Files.setLastModifiedTime(filter, old);
      assertEquals("", queryAround(change).noted(2, "keys.bloom changed"));
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void query_ofAFileThatIsReplacedOrDeleted_answersFromItAsItWas() {
    build(keys(0, 5000)).ok();
    assertEquals("", queryAround(() -> build("other\n").ok()).ok());
    build(keys(0, 5000)).ok();
    assertEquals("", queryAround(() -> Files.delete(filter)).ok());
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void truncationDuringTheChecksum_isReportedAsAChange() {
    build("a\n", "--expected", "1M").ok();
    ChangeWatch.Opening<?> mapTruncateAndVerify =
        () -> {
          try (FileChannel file =
              FileChannel.open(filter, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer mapped = file.map(FileChannel.MapMode.READ_ONLY, 0, file.size());
            file.truncate(4096);
            return FilterFiles.wrap(mapped, Funnels.textFunnel());
          }
        };
    Failure failure =
        assertThrows(
            Failure.class,
            () -> ChangeWatch.read(filter, mapTruncateAndVerify, (view, watch) -> {}));
    assertTrue(failure.getMessage().contains("changed"));
  }

  @Test
  void change_whoseReportCannotBePrinted_stillSucceeds() throws IOException {
    build("a\nb\n", "--variant", "counting").ok();
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Streams streams =
        new Streams(
            InputStream.nullInputStream(),
            new Output(closed),
            new PrintStream(err, true, UTF_8),
            Progress.hidden());
    assertEquals(0, Bloom.run(streams, "remove", filter.toString(), "a"));
    assertTrue(err.toString(UTF_8).contains("Removed 1 key"));
  }
}
