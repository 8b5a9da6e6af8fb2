package io.bloomkit.cli;

import static io.bloomkit.cli.terminal.Quantities.formatBytes;
import static io.bloomkit.cli.terminal.Quantities.formatCount;
import static io.bloomkit.cli.terminal.Quantities.formatRate;
import static io.bloomkit.cli.terminal.Quantities.formatTime;

import io.bloomkit.BloomQuery;
import io.bloomkit.FilterFiles;
import io.bloomkit.FilterInfo;
import io.bloomkit.cli.files.ChangeWatch;
import io.bloomkit.cli.files.FilterFile;
import io.bloomkit.cli.files.ForeignFile;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.terminal.FieldList;
import io.bloomkit.cli.terminal.Heap;
import io.bloomkit.cli.terminal.Streams;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.interop.ForeignFilterInfo;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "info",
    description = "Checks a filter file and describes it.",
    footer = {"  bloom info users.bloom", "  bloom info users.bloom --json"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InfoCommand implements Subcommand {
  @Parameters(paramLabel = "FILE", description = "A filter file of bloomkit, Guava or Spark.")
  private Path path;

  @Option(names = "--json", description = "Print a JSON object.")
  private boolean json;

  @Override
  public int run(Streams streams) throws IOException {
    ChangeWatch.read(
        path, this::describe, (fields, watch) -> streams.out().print(fields.render(json)));
    return 0;
  }

  private FieldList describe() throws IOException {
    ForeignFile foreign = ForeignFile.open(path).orElse(null);
    return foreign == null ? describeOwn() : describeForeign(foreign);
  }

  private static FieldList describeForeign(ForeignFile file) throws IOException {
    ForeignFilterInfo info = file.info();
    FieldList fields =
        new FieldList()
            .add("format", info.format(), "format", info.format())
            .add("keyType", null, "key type", "not recorded: query needs --keys")
            .add("bits", info.bits(), "bits", formatCount(info.bits()))
            .add("probes", info.probes(), "probes", formatCount(info.probes()));
    return addFill(fields, file.load(KeyType.EXACT))
        .add("seed", info.seed(), "seed", Integer.toString(info.seed()));
  }

  private FieldList describeOwn() throws IOException {
    FilterFile file = FilterFile.open(path);
    FilterInfo info = file.info();
    KeyType<?> type = file.anyKeyType();
    String variant = Variants.name(info.variant());
    boolean counting = info.variant() == FilterInfo.Variant.COUNTING;
    // Only a counting filter on the heap can count its stuck counters.
    BloomQuery<?> filter =
        counting && Heap.fitsEasily(info.sizeInBytes())
            ? file.load(type, 0)
            : FilterFiles.map(path, type.funnel());
    String capacity =
        formatCount(info.expectedKeys())
            + switch (info.variant()) {
              case SCALABLE -> " at first, and it grows";
              case EXPIRING -> " in each window, and it grows";
              default -> "";
            };
    FieldList fields =
        new FieldList()
            .add("format", "bloomkit", "format", "bloomkit")
            .add("variant", variant, "variant", variant)
            .add("keyType", type.name(), "key type", type.name())
            .add("expectedKeys", info.expectedKeys(), "capacity", capacity)
            .add("fpp", info.fpp(), "requested rate", formatRate(info.fpp()));
    info.window()
        .ifPresent(
            window -> fields.add("windowMillis", window.toMillis(), "window", formatTime(window)));
    addFill(fields, filter);
    if (counting) {
      addStuckCounters(fields, filter);
    }
    return fields
        .add("stages", info.stageCount(), "stages", Integer.toString(info.stageCount()))
        .add("seed", info.seed(), "seed", Long.toString(info.seed()));
  }

  private static void addStuckCounters(FieldList fields, BloomQuery<?> filter) {
    Long stuck =
        filter instanceof CountingBloomFilter<?> loaded ? loaded.saturatedCounters() : null;
    String shown = stuck == null ? "not counted: the heap is too small" : formatCount(stuck);
    fields.add("stuckCounters", stuck, "stuck counters", shown);
  }

  private static FieldList addFill(FieldList fields, BloomQuery<?> filter) {
    long keys = filter.approximateElementCount();
    boolean full = keys == Long.MAX_VALUE;
    boolean over = filter.isOverCapacity();
    double rate = filter.expectedFpp();
    return fields
        .add(
            "approximateKeys",
            full ? null : keys,
            "keys now",
            full ? "too many to estimate" : "about " + formatCount(keys))
        .add("currentFpp", rate, "rate now", formatRate(rate))
        .add("overCapacity", over, "over capacity", over ? "yes" : "no")
        .add("sizeInBytes", filter.sizeInBytes(), "memory", formatBytes(filter.sizeInBytes()))
        .add("fileBytes", filter.serializedSize(), "file", formatBytes(filter.serializedSize()));
  }
}
