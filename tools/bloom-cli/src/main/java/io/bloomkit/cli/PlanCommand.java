package io.bloomkit.cli;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.FieldList;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.cli.terminal.Streams;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "plan",
    description = {
      "Sizes each variant, without building anything.",
      "Give two of count, rate and memory, and it works out the third."
    },
    footer = {
      "  bloom plan 10M --fpp 0.1%%          the memory",
      "  bloom plan 1e9 --memory 2GiB       the lowest rate",
      "  bloom plan --memory 512MiB         the most keys at 1%%"
    })
final class PlanCommand implements Subcommand {
  private static final String ROW = "%-8s  %15s  %8s  %10s  %8s  %s\n";

  @Parameters(
      arity = "0..1",
      paramLabel = "COUNT",
      converter = Quantities.Count.class,
      description =
          "The number of distinct keys, such as 10M or 1e9. For an expiring filter,"
              + " those of one window, however long.")
  private @Nullable Long count;

  @Option(
      names = "--expected",
      paramLabel = "N",
      converter = Quantities.Count.class,
      description = "The same as COUNT, as build spells it.")
  private @Nullable Long expected;

  @Option(
      names = "--fpp",
      paramLabel = "P",
      converter = Quantities.Rate.class,
      description = "The false-positive rate. Default: 1%%.")
  private @Nullable Double fpp;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = Quantities.Bytes.class,
      description = "The memory budget, such as 512MiB.")
  private @Nullable Long memory;

  @Option(names = "--json", description = "Print a JSON array.")
  private boolean json;

  @Override
  public int run(Streams streams) {
    StringBuilder table =
        new StringBuilder(
            ROW.formatted("variant", "keys", "rate", "memory", "bits/key", "pick it when"));
    List<Map<String, Object>> objects = new ArrayList<>();
    for (Variant variant : Variants.BUILDABLE) {
      Map<String, Object> object = new LinkedHashMap<>(Map.of("variant", Variants.name(variant)));
      objects.add(object);
      try {
        Plan plan = plan(variant);
        table.append(row(plan));
        object.put("expectedKeys", plan.keys());
        object.put("fpp", plan.fpp());
        object.put("sizeInBytes", plan.bytes());
      } catch (IllegalArgumentException outOfReach) {
        // The standard filter is the smallest, so without it there is no plan at all.
        if (variant == Variant.STANDARD) {
          throw new Failure("No filter can do that. %s", outOfReach.getMessage());
        }
        table.append(
            "%-8s  out of reach: %s\n".formatted(Variants.name(variant), outOfReach.getMessage()));
        object.put("error", String.valueOf(outOfReach.getMessage()));
      }
    }
    streams.out().print(json ? FieldList.json(objects) : table.toString());
    return 0;
  }

  private Plan plan(Variant variant) {
    Long keys = count == null ? expected : count;
    double rate = Objects.requireNonNullElse(fpp, 0.01);
    if (count != null && expected != null) {
      throw new Failure("Give COUNT or --expected, not both.");
    } else if (keys != null && memory == null) {
      return Plan.of(variant, keys, rate);
    } else if (keys == null && memory != null) {
      return Plan.mostKeys(variant, rate, memory);
    } else if (keys != null && memory != null && fpp == null) {
      return Plan.lowestRate(variant, keys, memory);
    }
    throw new Failure(
        "Give a count, --memory, or two of a count, --fpp and --memory, as in: bloom plan 10M"
            + " --fpp 1%%");
  }

  private static String row(Plan plan) {
    return ROW.formatted(
        Variants.name(plan.variant()),
        Quantities.formatCount(plan.keys()),
        Quantities.formatRate(plan.fpp()),
        Quantities.formatBytes(plan.bytes()),
        String.format(Locale.ROOT, "%.1f", plan.bitsPerKey()),
        Variants.whenToPick(plan.variant()));
  }
}
