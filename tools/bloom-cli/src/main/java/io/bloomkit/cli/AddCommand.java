package io.bloomkit.cli;

import io.bloomkit.BloomQuery;
import io.bloomkit.HashedFilter;
import io.bloomkit.cli.files.Destination;
import io.bloomkit.cli.files.FilterFile;
import io.bloomkit.cli.keys.HashSpool;
import io.bloomkit.cli.keys.KeyArguments;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.cli.terminal.Streams;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "add",
    description = {
      "Adds keys to a filter.",
      "The filter needs room for them: build it with --expected or --variant scalable. In an"
          + " expiring filter, adding a key again renews it."
    },
    footer = {
      "  bloom add users.bloom night_owl early_bird",
      "  bloom add users.bloom --from new-users.txt"
    })
final class AddCommand implements Subcommand {
  @Mixin private KeyArguments arguments = new KeyArguments();

  @Override
  public int run(Streams streams) throws IOException {
    KeyType<?> type = FilterFile.open(arguments.file).keyType();
    Destination destination = new Destination(arguments.file);
    try (HashSpool spool = new HashSpool(destination.folder(), streams.progress())) {
      arguments.spool(type, streams, spool);
      BloomQuery<?> filter = destination.replace(() -> add(type, spool));
      streams.report(
          "Added %s to %s. Its rate is now %s."
              .formatted(
                  Quantities.formatKeys(spool.count()),
                  arguments.file,
                  Quantities.formatRate(filter.expectedFpp())));
    }
    return 0;
  }

  private BloomQuery<?> add(KeyType<?> type, HashSpool spool) throws IOException {
    FilterFile file = FilterFile.open(arguments.file);
    HashedFilter<?> filter = file.load(type, 0);
    spool.forEach("Adding", (hashes, length) -> filter.putHashes(hashes, 0, length));
    file.checkCapacity(filter, arguments.file.toString());
    return filter;
  }
}
