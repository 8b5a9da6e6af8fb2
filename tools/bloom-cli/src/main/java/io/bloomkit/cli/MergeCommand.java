package io.bloomkit.cli;

import io.bloomkit.BloomQuery;
import io.bloomkit.HashedFilter;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.cli.files.Destination;
import io.bloomkit.cli.files.FilterFile;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Progress;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.cli.terminal.Streams;
import io.bloomkit.counting.CountingBloomFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "merge",
    description = {
      "Writes the union of standard filters, or of counting filters.",
      "Build each part with the same options, and with --expected for the keys of all parts."
    },
    footer = {
      "  bloom build monday.txt -o monday.bloom --expected 2M",
      "  bloom build tuesday.txt -o tuesday.bloom --expected 2M",
      "  bloom merge monday.bloom tuesday.bloom -o both.bloom"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class MergeCommand implements Subcommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "The filters to merge.")
  private List<Path> inputs;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      description = "The filter file to write, which may be one of the inputs.")
  private Path output;

  @Option(names = "--force", description = "Replace OUT even if it is not a filter.")
  private boolean force;

  @Override
  public int run(Streams streams) throws IOException {
    Destination destination = new Destination(output);
    if (!force) {
      destination.checkIsFilterOrNew();
    }
    BloomQuery<?> union = destination.replace(() -> merge(openInputs(), streams.progress()));
    streams.report(
        "Wrote %s: about %s at %s, %s."
            .formatted(
                output,
                Quantities.formatKeys(union.approximateElementCount()),
                Quantities.formatRate(union.expectedFpp()),
                Quantities.formatBytes(union.serializedSize())));
    return 0;
  }

  private List<FilterFile> openInputs() throws IOException {
    List<FilterFile> files = new ArrayList<>();
    for (Path input : inputs) {
      FilterFile file = FilterFile.open(input);
      if (FilterFile.grows(file.info().variant())) {
        throw new Failure(
            "%s is %s, and merged stages would miss their rate. Put the other keys"
                + " into it with bloom add --from.",
            input, Variants.describe(file.info().variant()));
      }
      files.add(file);
    }
    return files;
  }

  private static BloomQuery<?> merge(List<FilterFile> files, Progress progress) throws IOException {
    FilterFile first = files.get(0);
    HashedFilter<?> union = first.load(first.anyKeyType(), 0);
    for (int i = 1; i < files.size(); i++) {
      progress.update("Merging", i, files.size());
      FilterFile file = files.get(i);
      HashedFilter<?> part = file.load(file.anyKeyType(), union.sizeInBytes());
      try {
        putAll(union, part);
      } catch (IllegalArgumentException incompatible) {
        throw new Failure(
            "%s and %s: %s Build all parts with the same --variant, --keys and --fpp, and with"
                + " --expected for their total.",
            first.path(), file.path(), incompatible.getMessage());
      }
    }
    first.checkCapacity(union, "The merged filter");
    return union;
  }

  @SuppressWarnings("unchecked") // The library compares the funnels before it merges.
  private static <T> void putAll(HashedFilter<T> union, HashedFilter<?> part) {
    if (union instanceof StandardBloomFilter<T> standard) {
      standard.putAll((HashedFilter<T>) part);
    } else {
      ((CountingBloomFilter<T>) union).putAll((HashedFilter<T>) part);
    }
  }
}
