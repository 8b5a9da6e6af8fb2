package io.bloomkit.cli;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.HashedFilter;
import io.bloomkit.cli.files.Destination;
import io.bloomkit.cli.files.FilterFile;
import io.bloomkit.cli.keys.Coder;
import io.bloomkit.cli.keys.HashSpool;
import io.bloomkit.cli.keys.KeyFiles;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.keys.Purpose;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.cli.terminal.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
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
      "  bloom build hosts -o ads.bloom --column 2- --delimiter space --comment '#'",
      "  bloom build events.jsonl -o seen.bloom --column id",
      "  bloom build breached.txt.gz -o breached.bloom --keys hex --fpp 1e-6"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BuildCommand implements Subcommand {
  /** A smaller first stage would save a few bytes now, and cost stages later. */
  private static final long LEAST_GROWING_CAPACITY = 1000;

  @Parameters(
      arity = "1..*",
      paramLabel = "KEYS",
      description = "Lists, tables or JSON, plain or gzipped, or - for standard input.")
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
      description =
          "standard (the default), counting (allows remove), scalable (grows) or expiring (needs"
              + " --window).")
  private @Nullable Variant statedVariant;

  @Option(
      names = "--window",
      paramLabel = "TIME",
      converter = Quantities.Time.class,
      description = "Build an expiring filter, which keeps each key this long, such as 24h.")
  private @Nullable Duration window;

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
    Variant variant = variant();
    // A stated size that cannot be had is refused before the reading, which may take long.
    HashedFilter<?> sized =
        expected == null ? null : Variants.create(variant, keyType.funnel(), expected, fpp, window);
    keyFiles.read(sources, Coder.hashing(keyType), Purpose.BUILD, streams, spool::addAll);
    if (spool.count() == 0 && !force && destination.hasContents()) {
      throw new Failure(
          "There are no keys, so %s was kept. Give --force to replace it with an empty filter.",
          output);
    }
    long distinct = spool.forEachDistinct("Counting", (hashes, length) -> {});
    long capacity = capacityFor(distinct, FilterFile.grows(variant));
    HashedFilter<?> filter =
        sized == null ? Variants.create(variant, keyType.funnel(), capacity, fpp, window) : sized;
    spool.forEach("Filling", (hashes, length) -> filter.putHashes(hashes, 0, length));
    destination.replace(() -> filter);
    String holds =
        window != null
            ? "with a window of " + Quantities.formatTime(window)
            : "for "
                + (FilterFile.grows(variant) ? "any number" : Quantities.formatCount(capacity));
    streams.report(
        "Wrote %s: %s in %s %s at %s, %s."
            .formatted(
                output,
                Quantities.formatKeys(distinct),
                Variants.describe(variant),
                holds,
                Quantities.formatRate(fpp),
                Quantities.formatBytes(filter.serializedSize())));
  }

  private Variant variant() {
    Variant implied = window == null ? Variant.STANDARD : Variant.EXPIRING;
    Variant variant = Objects.requireNonNullElse(statedVariant, implied);
    if ((variant == Variant.EXPIRING) != (window != null)) {
      throw new Failure("An expiring filter needs --window, and no other variant takes it.");
    }
    return variant;
  }

  private long capacityFor(long distinct, boolean grows) {
    if (expected == null) {
      return Math.max(distinct, grows ? LEAST_GROWING_CAPACITY : 1);
    } else if (distinct > expected && !grows) {
      throw new Failure(
          "There are %,d distinct keys, but --expected is %,d, so the filter would miss its rate."
              + " Raise --expected or leave it out, or use --variant scalable.",
          distinct, expected);
    }
    return expected;
  }
}
