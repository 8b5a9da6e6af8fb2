package io.bloomkit.cli;

import io.bloomkit.BloomQuery;
import io.bloomkit.FilterInfo;
import io.bloomkit.HashedFilter;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.cli.files.Destination;
import io.bloomkit.cli.files.FilterFile;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Progress;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.cli.terminal.Streams;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.internal.hash.FunnelIds;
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

  @Override
  public int run(Streams streams) throws IOException {
    BloomQuery<?> union =
        new Destination(output)
            .replace(
                () -> {
                  List<FilterFile> files = openInputs();
                  return merge(files, files.get(0).anyKeyType(), streams.progress());
                });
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
      if (file.info().variant() == FilterInfo.Variant.SCALABLE) {
        throw new Failure(
            "%s is a scalable filter, and merged stages would miss their rate. Put the other keys"
                + " into it with bloom add --from.",
            input);
      }
      files.add(file);
      checkAlike(files.get(0), file);
    }
    return files;
  }

  private static void checkAlike(FilterFile first, FilterFile other) {
    List<String> ours = buildOptions(first);
    List<String> theirs = buildOptions(other);
    for (int i = 0; i < ours.size(); i++) {
      if (!ours.get(i).equals(theirs.get(i))) {
        throw new Failure(
            "Cannot merge %s (%s) with %s (%s). Build all parts with the same options, and with"
                + " --expected for their total.",
            first.path(), ours.get(i), other.path(), theirs.get(i));
      }
    }
  }

  private static List<String> buildOptions(FilterFile file) {
    return List.of(
        "--variant " + file.variant(),
        "--keys " + file.anyKeyType().name(),
        "--fpp " + file.info().fpp(),
        "--expected " + file.info().expectedKeys());
  }

  private <T> BloomQuery<T> merge(List<FilterFile> files, KeyType<T> type, Progress progress)
      throws IOException {
    if (FunnelIds.isUnnamed(type.funnel().id())) {
      throw new Failure(
          "%s was made with an unnamed funnel, so the filters may hash keys differently. Make them"
              + " with Funnels.named.",
          files.get(0).path());
    }
    HashedFilter<T> union = files.get(0).load(type, 0);
    for (int i = 1; i < files.size(); i++) {
      progress.update("Merging", i, files.size());
      HashedFilter<T> part = files.get(i).load(type, union.sizeInBytes());
      if (union instanceof StandardBloomFilter<T> standard) {
        standard.putAll(part);
      } else {
        ((CountingBloomFilter<T>) union).putAll(part);
      }
    }
    files.get(0).checkCapacity(union, "The merged filter");
    return union;
  }
}
