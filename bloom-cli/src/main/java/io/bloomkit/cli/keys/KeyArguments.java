package io.bloomkit.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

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
          "A file with one key on each line, or - for standard input, which is the default when"
              + " there is no KEY.")
  private @Nullable String from;

  @Mixin private KeyFiles keyFiles = new KeyFiles();

  public void read(LineCoder coder, Streams streams, KeyBatch.Sink sink) throws IOException {
    List<KeyBatch> batches = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      batches.add(parse(coder, i));
    }
    for (KeyBatch batch : batches) {
      batch.drainTo(sink);
    }
    if (from != null || keys.isEmpty()) {
      keyFiles.read(
          Objects.requireNonNullElse(from, KeyFiles.STANDARD_INPUT), coder, streams, sink);
    }
  }

  private KeyBatch parse(LineCoder coder, int index) {
    byte[] utf8 = keys.get(index).getBytes(UTF_8);
    try {
      KeyBatch batch = new KeyBatch(utf8, 1);
      coder.add(batch, 0, utf8.length, false);
      if (batch.size() == 0) {
        throw new KeyType.BadKey("is blank, which a " + coder.type().name() + " key cannot be");
      }
      return batch;
    } catch (KeyType.BadKey e) {
      throw new Failure("Key %d %s.", index + 1, e.getMessage());
    }
  }

  /** Reads all keys for a change, so that the filter is not locked while their source dawdles. */
  public void spool(KeyType<?> type, Streams streams, HashSpool spool) throws IOException {
    // build takes its key file in this place. Taking the file's name as a key would lose its keys.
    if (!command.commandLine().getParseResult().originalArgs().contains("--")) {
      for (String key : keys) {
        if (key.equals(KeyFiles.STANDARD_INPUT) || isFile(new File(key))) {
          throw new Failure(
              "'%s' names a file. Write --from %<s for its lines, or -- %<s if it is a key.", key);
        }
      }
    }
    read(new LineHasher(type), streams, spool::addAll);
  }

  private static boolean isFile(File file) {
    return file.exists() && !file.isDirectory();
  }
}
