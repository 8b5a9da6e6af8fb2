package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.bloomkit.cli.terminal.Output;
import io.bloomkit.cli.terminal.Progress;
import io.bloomkit.cli.terminal.Streams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command in this JVM, on files in a temporary folder. */
abstract class CommandTestBase {
  @TempDir Path folder;
  Path filter;

  @BeforeEach
  void nameFilter() {
    filter = folder.resolve("keys.bloom");
  }

  static Result bloom(Object... args) {
    return pipe("", args);
  }

  static Result pipe(String input, Object... args) {
    return pipe(input.getBytes(UTF_8), args);
  }

  static Result pipe(byte[] input, Object... args) {
    return pipe(new ByteArrayInputStream(input), args);
  }

  static Result pipe(InputStream input, Object... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Streams streams =
        new Streams(input, new Output(out), new PrintStream(err, true, UTF_8), Progress.hidden());
    int status = Bloom.run(streams, words(args).toArray(String[]::new));
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Flattens nested arrays of arguments. */
  static Stream<String> words(Object... args) {
    return Stream.of(args)
        .flatMap(arg -> arg instanceof Object[] more ? words(more) : Stream.of(arg.toString()));
  }

  Result build(String lines, Object... options) {
    return pipe(lines, "build", "-", "-o", filter, options);
  }

  byte[] filterOf(InputStream input, Object... options) throws IOException {
    pipe(input, "build", "-", "-o", filter, options).ok();
    return Files.readAllBytes(filter);
  }

  byte[] filterOf(byte[] input, Object... options) throws IOException {
    return filterOf(new ByteArrayInputStream(input), options);
  }

  /** Gives one byte at a time, as a slow pipe may. */
  static InputStream trickle(byte[] bytes) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(into, offset, Math.min(1, length));
      }

      @Override
      public synchronized int available() {
        return 0;
      }
    };
  }

  byte[] filterOf(String input, Object... options) throws IOException {
    return filterOf(input.getBytes(UTF_8), options);
  }

  Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  /** Returns the lines "key" + i for i in [from, to). */
  static String keys(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "key" + i + "\n").collect(joining());
  }

  static void assertHolds(Path file, String lines) {
    assertEquals("", pipe(lines, "query", file, "--absent").ok());
  }

  static JsonObject info(Path file) {
    return JsonParser.parseString(bloom("info", file, "--json").ok()).getAsJsonObject();
  }

  List<String> fileNames() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  /** Checks that a command is refused, and leaves the filter and its folder as they were. */
  void assertRefusedHarmlessly(Supplier<Result> command, String... parts) throws IOException {
    byte[] before = Files.readAllBytes(filter);
    List<String> names = fileNames();
    command.get().refused(parts);
    assertArrayEquals(before, Files.readAllBytes(filter));
    assertEquals(names, fileNames());
  }
}
