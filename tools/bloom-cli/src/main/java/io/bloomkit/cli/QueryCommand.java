package io.bloomkit.cli;

import io.bloomkit.BloomQuery;
import io.bloomkit.BloomView;
import io.bloomkit.FilterFiles;
import io.bloomkit.FilterFiles.Checksum;
import io.bloomkit.cli.files.ChangeWatch;
import io.bloomkit.cli.files.FilterFile;
import io.bloomkit.cli.files.ForeignFile;
import io.bloomkit.cli.keys.Coder;
import io.bloomkit.cli.keys.KeyArguments;
import io.bloomkit.cli.keys.KeyBatch;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.keys.Purpose;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Output;
import io.bloomkit.cli.terminal.Streams;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.function.Consumer;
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
      "  bloom query buyers.bloom --present --from orders.csv --column email",
      "  bloom query breached.bloom --digest sha-1 < passwords.txt",
      "  bloom query from-guava.bin --keys long 42"
    })
final class QueryCommand implements Subcommand {
  @Mixin private KeyArguments arguments = new KeyArguments();

  @Option(
      names = "--present",
      description = "Print only the lines or rows that may be present, unlabelled.")
  private boolean onlyPresent;

  @Option(
      names = "--absent",
      description = "Print only the lines or rows that are absent, unlabelled.")
  private boolean onlyAbsent;

  @Option(
      names = "--digest",
      paramLabel = "NAME",
      description =
          "Look up the sha-1, sha-256 or md5 digest of each key, and print the answer alone. Give"
              + " passwords on standard input: other users can see arguments.")
  private @Nullable String digest;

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

  /**
   * An opened filter.
   *
   * @param coder gives each line its code
   * @param lookup turns the codes of a batch into its answers
   */
  private record Filter(Coder<?> coder, Consumer<KeyBatch> lookup) {}

  private boolean anyPresent;

  @Override
  public int run(Streams streams) throws IOException {
    if (onlyPresent && onlyAbsent) {
      throw new Failure("Give --present or --absent, not both.");
    }
    Streams.checkNotOutput(arguments.file, arguments.file.toString());
    ChangeWatch.read(arguments.file, this::open, (filter, watch) -> query(filter, watch, streams));
    String file = digest == null ? arguments.keyThatNamesAFile() : null;
    if (file != null) {
      streams.note(
          "'%s' was looked up as a key, but names a file. Write --from %<s for its lines."
              .formatted(file));
    }
    return anyPresent ? 0 : Bloom.NO_KEY_PRESENT;
  }

  private Filter open() throws IOException {
    ForeignFile foreign = ForeignFile.open(arguments.file).orElse(null);
    return foreign == null
        ? openOwn(FilterFile.open(arguments.file).keyType())
        : openForeign(foreign, foreign.keyType(statedType));
  }

  private <T> Filter openOwn(KeyType<T> type) throws IOException {
    if (statedType != null && !statedType.name().equals(type.name())) {
      throw new Failure(
          "%s holds %s keys, not %s keys. Leave --keys out.",
          arguments.file, type.name(), statedType.name());
    }
    Coder<T> coder = Coder.hashing(digest == null ? type : digesting(type, digest));
    Checksum checksum = skipChecksum ? Checksum.SKIP : Checksum.VERIFY;
    BloomView<?> filter = FilterFiles.map(arguments.file, type.funnel(), checksum);
    return new Filter(
        coder, batch -> filter.mightContainHashes(batch.codes(), 0, batch.size(), batch.answers()));
  }

  /** These filters hash in their own ways, so a line's code is its answer. */
  private <T> Filter openForeign(ForeignFile file, KeyType<T> type) throws IOException {
    KeyType<T> lineType = digest == null ? type : digesting(type, digest);
    BloomQuery<T> filter = file.load(type);
    return new Filter(
        new Coder<>(lineType, key -> filter.mightContain(key) ? 1 : 0),
        batch -> {
          for (int i = 0; i < batch.size(); i++) {
            batch.answers()[i] = batch.codes()[i] == 1;
          }
        });
  }

  private <T> KeyType<T> digesting(KeyType<T> type, String algorithm) {
    if (!type.isHex()) {
      throw new Failure(
          "--digest needs a filter of digests, but %s holds %s keys. Build it with --keys hex.",
          arguments.file, type.name());
    }
    try {
      return type.digesting(MessageDigest.getInstance(algorithm));
    } catch (NoSuchAlgorithmException e) {
      throw new Failure("'%s' is not a known digest, such as sha-1, sha-256 or md5.", algorithm);
    }
  }

  private void query(Filter filter, ChangeWatch watch, Streams streams) throws IOException {
    arguments.read(
        filter.coder,
        onlyPresent || onlyAbsent ? Purpose.SELECT_ROWS : Purpose.USE_KEYS,
        streams.printingLines(),
        batch -> {
          filter.lookup.accept(batch);
          watch.check();
          print(batch, streams.out());
        });
  }

  private void print(KeyBatch batch, Output out) throws IOException {
    if (onlyPresent || onlyAbsent) {
      anyPresent |= batch.printRows(onlyPresent, false, out);
    } else {
      for (int i = 0; i < batch.size(); i++) {
        boolean present = batch.answers()[i];
        anyPresent |= present;
        if (digest == null) {
          out.printLine(present ? "maybe\t" : "no\t", batch.text(i));
        } else {
          // The key is a password, which should not end up on a screen or in a log.
          out.printLine(present ? "maybe" : "no", "");
        }
      }
    }
    out.flush();
  }
}
