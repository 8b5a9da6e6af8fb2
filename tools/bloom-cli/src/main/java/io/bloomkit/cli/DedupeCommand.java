package io.bloomkit.cli;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.HashedFilter;
import io.bloomkit.cli.keys.Coder;
import io.bloomkit.cli.keys.KeyFiles;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.keys.Purpose;
import io.bloomkit.cli.terminal.Heap;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.cli.terminal.Streams;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "dedupe",
    description = {
      "Prints each line or row only the first time that its key appears.",
      "A repeat never passes. A new line is wrongly dropped at the false-positive rate."
    },
    footer = {
      "  bloom dedupe urls.txt > unique.txt",
      "  bloom dedupe customers.csv --column email --keys caseless",
      "  tail -f app.log | bloom dedupe --window 24h"
    })
final class DedupeCommand implements Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "KEYS",
      description = "A list or a table, plain or gzipped. Default: standard input.")
  private String source = KeyFiles.STANDARD_INPUT;

  @Option(
      names = "--window",
      paramLabel = "TIME",
      converter = Quantities.Time.class,
      description =
          "Forget a key once it has not appeared for this long, such as 30s, 15m or 24h. Memory"
              + " then stays bounded on an endless pipe.")
  private @Nullable Duration window;

  @Option(
      names = "--fpp",
      paramLabel = "P",
      converter = Quantities.Rate.class,
      description = "The share of new lines that may be dropped. Default: 1e-9.")
  private double fpp = 1e-9;

  @Option(
      names = "--expected",
      paramLabel = "N",
      converter = Quantities.Count.class,
      description =
          "A guess at the distinct lines, in all or in one window, which saves time and memory."
              + " Default: 1M.")
  private long expected = 1_000_000;

  @Option(names = "--keys", paramLabel = "TYPE", description = KeyType.HELP + " Default: exact.")
  private KeyType<?> keyType = KeyType.EXACT;

  @Mixin private KeyFiles keyFiles = new KeyFiles();

  @Override
  public int run(Streams streams) throws IOException {
    Variant variant = window == null ? Variant.SCALABLE : Variant.EXPIRING;
    HashedFilter<?> seen = Variants.create(variant, keyType.funnel(), expected, fpp, window);
    Runnable freeExpired = Heap.collector();
    keyFiles.read(
        List.of(source),
        Coder.hashing(keyType),
        Purpose.DEDUPE,
        streams.printingLines(),
        batch -> {
          seen.putHashes(batch.codes(), 0, batch.size(), batch.answers());
          batch.printRows(true, true, streams.out());
          streams.out().flush();
          if (window != null) {
            freeExpired.run();
          }
        });
    return 0;
  }
}
