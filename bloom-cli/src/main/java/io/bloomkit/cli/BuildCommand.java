package io.bloomkit.cli;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.HashedFilter;
import io.bloomkit.cli.files.Destination;
import io.bloomkit.cli.keys.HashSpool;
import io.bloomkit.cli.keys.KeyFiles;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.keys.LineHasher;
import io.bloomkit.cli.keys.Purpose;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.cli.terminal.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "build",
    description = "Builds a filter from lists or tables of keys.",
    footer = {
      "  bloom build usernames.txt -o users.bloom --keys caseless --expected 1M",
      "  bloom build customers.csv -o customers.bloom --column email",
      "  bloom build hosts -o ads.bloom --column 2 --delimiter space --comment '#'",
      "  bloom build breached.txt.gz -o breached.bloom --keys hex --fpp 1e-6"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BuildCommand implements Subcommand {
  /** A smaller first stage would save a few bytes now, and cost stages later. */
  private static final long LEAST_SCALABLE_CAPACITY = 1000;

  @Parameters(
      arity = "1..*",
      paramLabel = "KEYS",
      description = "Files with one key on each line, plain or gzipped, or - for standard input.")
  private List<String> sources;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The filter file to write.")
  private Path output;

  @Option(
      names = "--force",
      description = "Replace FILE even if it is not a filter, or if there are no keys.")
  private boolean force;

  @Option(
      names = "--fpp",
      paramLabel = "P",
      converter = Quantities.Rate.class,
      description = "The false-positive rate, such as 0.001 or 0.1%%. Default: 1%%.")
  private double fpp = 0.01;

  @Option(
      names = "--variant",
      paramLabel = "NAME",
      description = "standard (the default), counting (allows remove) or scalable (grows).")
  private Variant variant = Variant.STANDARD;

  @Option(
      names = "--expected",
      paramLabel = "N",
      converter = Quantities.Count.class,
      description =
          "The capacity, such as 10M, to leave room for add and merge. Default: the number of"
              + " distinct keys.")
  private @Nullable Long expected;

  @Option(names = "--keys", paramLabel = "TYPE", description = KeyType.HELP + " Default: text.")
  private KeyType<?> keyType = KeyType.TEXT;

  @Mixin private KeyFiles keyFiles = new KeyFiles();

  @Override
  public int run(Streams streams) throws IOException {
    Destination destination = new Destination(output);
    if (!force) {
      checkNotASource();
      destination.checkIsFilterOrNew();
    }
    try (HashSpool spool = new HashSpool(destination.folder(), streams.progress())) {
      build(spool, destination, streams);
    }
    return 0;
  }

  private void checkNotASource() throws IOException {
    for (String source : sources) {
      if (Files.exists(output)
          && !source.equals(KeyFiles.STANDARD_INPUT)
          && Files.isSameFile(Path.of(source), output)) {
        throw new Failure("%s is the key file itself. Give -o another name.", output);
      }
    }
  }

  private void build(HashSpool spool, Destination destination, Streams streams) throws IOException {
    // A stated size that cannot be had is refused before the reading, which may take long.
    HashedFilter<?> sized =
        expected == null ? null : Variants.create(variant, keyType.funnel(), expected, fpp);
    keyFiles.read(sources, new LineHasher(keyType), Purpose.BUILD, streams, spool::addAll);
    if (spool.count() == 0 && !force && destination.hasContents()) {
      throw new Failure(
          "There are no keys, so %s was kept. Give --force to replace it with an empty filter.",
          output);
    }
    long distinct = spool.forEachDistinct("Counting", (hashes, length) -> {});
    long capacity = capacityFor(distinct);
    HashedFilter<?> filter =
        sized == null ? Variants.create(variant, keyType.funnel(), capacity, fpp) : sized;
    spool.forEach("Filling", (hashes, length) -> filter.putHashes(hashes, 0, length));
    destination.replace(() -> filter);
    streams.report(
        "Wrote %s: %s in a %s filter for %s at %s, %s."
            .formatted(
                output,
                Quantities.formatKeys(distinct),
                Variants.name(variant),
                variant == Variant.SCALABLE ? "any number" : Quantities.formatCount(capacity),
                Quantities.formatRate(fpp),
                Quantities.formatBytes(filter.serializedSize())));
  }

  private long capacityFor(long distinct) {
    if (expected == null) {
      return Math.max(distinct, variant == Variant.SCALABLE ? LEAST_SCALABLE_CAPACITY : 1);
    } else if (distinct > expected && variant != Variant.SCALABLE) {
      throw new Failure(
          "There are %,d distinct keys, but --expected is %,d, so the filter would miss its rate."
              + " Raise --expected or leave it out, or use --variant scalable.",
          distinct, expected);
    }
    return expected;
  }
}
