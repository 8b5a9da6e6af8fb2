package io.bloomkit.cli.keys;

import io.bloomkit.cli.input.BadLine;
import io.bloomkit.cli.input.Utf8;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Streams;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The arguments that query, add and remove share: a filter file, and keys for it. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class KeyArguments {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Parameters(index = "0", paramLabel = "FILE", description = "The filter file.")
  public Path file;

  @Parameters(
      index = "1..*",
      paramLabel = "KEY",
      description = "Keys. Put -- before them if one may start with a dash.")
  private List<String> keys = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "KEYS",
      description =
          "A list or table of keys, plain or gzipped, or - for standard input, which is the default"
              + " when there is no KEY.")
  private @Nullable String from;

  @Mixin private KeyFiles keyFiles = new KeyFiles();

  public void read(Coder<?> coder, Purpose purpose, Streams streams, KeyBatch.Sink sink)
      throws IOException {
    keyFiles.checkOptions();
    if (!keyFiles.columns.isEmpty() && !keys.isEmpty()) {
      throw new Failure("--column reads a table. Give it with --from, and no KEY.");
    }
    KeyBatch batch = new KeyBatch();
    for (int i = 0; i < keys.size(); i++) {
      batch.add(code(coder, i), Utf8.encode(keys.get(i)));
    }
    batch.drainTo(sink);
    if (from != null || keys.isEmpty()) {
      String source = Objects.requireNonNullElse(from, KeyFiles.STANDARD_INPUT);
      keyFiles.read(List.of(source), coder, purpose, streams, sink);
    }
  }

  private <T> long code(Coder<T> coder, int index) {
    try {
      T key = coder.type().parser().parse(Utf8.encode(keys.get(index)));
      if (key == null) {
        throw new BadLine("is blank, which a " + coder.type().name() + " key cannot be");
      }
      return coder.code().applyAsLong(key);
    } catch (BadLine e) {
      throw new Failure("Key %d %s.", index + 1, e.getMessage());
    }
  }

  /** Reads all keys for a change, so that the filter is not locked while they arrive. */
  public void spool(KeyType<?> type, Streams streams, HashSpool spool) throws IOException {
    String file = keyThatNamesAFile();
    if (file != null) {
      throw new Failure(
          "'%s' names a file. Write --from %<s for its lines, or -- %<s if it is a key.", file);
    }
    read(Coder.hashing(type), Purpose.USE_KEYS, streams, spool::addAll);
  }

  /**
   * Finds a KEY that was probably meant as a list, which build takes without --from. Gives null if
   * there is none, or if "--" has marked the keys as keys.
   */
  public @Nullable String keyThatNamesAFile() {
    if (!command.commandLine().getParseResult().originalArgs().contains("--")) {
      for (String key : keys) {
        if (key.equals(KeyFiles.STANDARD_INPUT) || isFile(new File(key))) {
          return key;
        }
      }
    }
    return null;
  }

  private static boolean isFile(File file) {
    return file.exists() && !file.isDirectory();
  }
}
