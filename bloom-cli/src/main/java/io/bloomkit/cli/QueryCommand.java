package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.BloomQuery;
import io.bloomkit.BloomView;
import io.bloomkit.FilterFiles;
import io.bloomkit.FilterFiles.Checksum;
import io.bloomkit.cli.files.FilterFile;
import io.bloomkit.cli.files.ForeignFile;
import io.bloomkit.cli.keys.KeyArguments;
import io.bloomkit.cli.keys.KeyBatch;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.keys.LineCoder;
import io.bloomkit.cli.keys.LineHasher;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Output;
import io.bloomkit.cli.terminal.Streams;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "query",
    description = {
      "Prints 'maybe' or 'no', a tab and the key, for each key.",
      "Exits with 0 if any key may be present, 1 if none is, and 2 on an error."
    },
    footer = {
      "  bloom query users.bloom admin nobody-has-this",
      "  bloom query seen.bloom --absent < urls.txt > new-urls.txt",
      "  bloom query from-guava.bin --keys long 42"
    })
final class QueryCommand implements Subcommand {
  private static final byte[] MAYBE = "maybe\t".getBytes(UTF_8);
  private static final byte[] NO = "no\t".getBytes(UTF_8);

  @Mixin private KeyArguments arguments = new KeyArguments();

  @Option(
      names = "--present",
      description = "Print only the lines that may be present, unlabelled.")
  private boolean onlyPresent;

  @Option(names = "--absent", description = "Print only the lines that are absent, unlabelled.")
  private boolean onlyAbsent;

  @Option(
      names = "--keys",
      paramLabel = "TYPE",
      description =
          "The key type of a Guava or Spark file, which does not record it: text, long, int,"
              + " exact, hex (bytes) or chars.")
  private @Nullable KeyType<?> statedType;

  @Option(
      names = "--no-verify",
      description = "Open a large file at once, without its checksum. Damage can then go unseen.")
  private boolean skipChecksum;

  private final boolean[] present = new boolean[KeyBatch.CAPACITY];
  private boolean anyPresent;

  @Override
  public int run(Streams streams) throws IOException {
    if (onlyPresent && onlyAbsent) {
      throw new Failure("Give --present or --absent, not both.");
    }
    Streams printing = streams.printingLines();
    ForeignFile foreign = ForeignFile.open(arguments.file).orElse(null);
    if (foreign == null) {
      queryOwn(FilterFile.open(arguments.file).keyType(), printing);
    } else {
      queryForeign(foreign, foreign.keyType(statedType), printing);
    }
    return anyPresent ? 0 : 1;
  }

  /** These filters hash in their own ways, so a line's code is its answer. */
  private <T> void queryForeign(ForeignFile file, KeyType<T> type, Streams streams)
      throws IOException {
    BloomQuery<T> filter = file.load(type);
    arguments.read(
        new LineCoder.Parsing<>(type, key -> filter.mightContain(key) ? 1 : 0),
        streams,
        batch -> {
          for (int i = 0; i < batch.size(); i++) {
            present[i] = batch.codes()[i] == 1;
          }
          print(batch, streams.out());
        });
  }

  private void queryOwn(KeyType<?> type, Streams streams) throws IOException {
    if (statedType != null && !statedType.name().equals(type.name())) {
      throw new Failure(
          "%s holds %s keys, not %s keys. Leave --keys out.",
          arguments.file, type.name(), statedType.name());
    }
    Checksum checksum = skipChecksum ? Checksum.SKIP : Checksum.VERIFY;
    BloomView<?> filter = FilterFiles.map(arguments.file, type.funnel(), checksum);
    arguments.read(
        new LineHasher(type),
        streams,
        batch -> {
          filter.mightContainHashes(batch.codes(), 0, batch.size(), present);
          print(batch, streams.out());
        });
  }

  private void print(KeyBatch batch, Output out) throws IOException {
    for (int i = 0; i < batch.size(); i++) {
      anyPresent |= present[i];
      if (!onlyPresent && !onlyAbsent) {
        out.printLine(present[i] ? MAYBE : NO, batch.bytes(), batch.start(i), batch.end(i));
      } else if (present[i] == onlyPresent) {
        out.printLine(Output.NO_LABEL, batch.bytes(), batch.start(i), batch.end(i));
      }
    }
    out.flush();
  }
}
