package io.bloomkit.cli;

import io.bloomkit.BloomQuery;
import io.bloomkit.FilterInfo;
import io.bloomkit.cli.files.Destination;
import io.bloomkit.cli.files.FilterFile;
import io.bloomkit.cli.keys.HashSpool;
import io.bloomkit.cli.keys.KeyArguments;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.cli.terminal.Streams;
import io.bloomkit.counting.CountingBloomFilter;
import java.io.IOException;
import java.util.function.ObjIntConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/*
 * Removing a key that was never added, but tests positive, can lose other keys. No filter can tell
 * such a key from a real one. But a list that has such keys nearly always has one that tests
 * negative, and then the whole list is refused. For the same reason a repeated line counts once,
 * unless the user says otherwise.
 */

@Command(
    name = "remove",
    description = {
      "Removes keys from a counting filter.",
      "Remove only keys that were added: any other can take real keys with it. If one of the keys"
          + " is plainly absent, nothing is removed."
    },
    footer = {
      "  bloom remove sessions.bloom s-1042",
      "  bloom remove sessions.bloom --from expired.txt"
    })
final class RemoveCommand implements Subcommand {
  @Mixin private KeyArguments arguments = new KeyArguments();

  @Option(
      names = "--repeats",
      description = "Remove a key as often as it is listed, if it was added that often.")
  private boolean countRepeats;

  private long removed;
  private long absent;
  private long remaining;

  @Override
  public int run(Streams streams) throws IOException {
    KeyType<?> type = openCounting().keyType();
    Destination destination = new Destination(arguments.file);
    try (HashSpool spool = new HashSpool(destination.folder(), streams.progress())) {
      arguments.spool(type, streams, spool);
      destination.replace(() -> remove(type, spool));
      streams.report(summary(spool.count() - removed));
    }
    return 0;
  }

  private FilterFile openCounting() throws IOException {
    FilterFile file = FilterFile.open(arguments.file);
    if (file.info().variant() != FilterInfo.Variant.COUNTING) {
      throw new Failure(
          "%s is %s, which cannot remove keys. Build it with --variant counting.",
          arguments.file, Variants.describe(file.info().variant()));
    }
    return file;
  }

  private BloomQuery<?> remove(KeyType<?> type, HashSpool spool) throws IOException {
    CountingBloomFilter<?> filter = (CountingBloomFilter<?>) openCounting().load(type, 0);
    ObjIntConsumer<long[]> removal =
        (hashes, length) -> {
          for (int i = 0; i < length; i++) {
            absent += filter.removeHash(hashes[i]) ? 0 : 1;
          }
          removed += length;
        };
    if (countRepeats) {
      spool.forEach("Removing", removal);
    } else {
      spool.forEachDistinct("Removing", removal);
    }
    if (absent > 0) {
      throw new Failure(
          "%s lacks %,d of the %s, so nothing was removed: removing keys that were not added%s can"
              + " lose others. Correct the list; bloom query --absent shows which keys are missing.",
          arguments.file, absent, Quantities.formatKeys(removed), countRepeats ? " as often" : "");
    }
    spool.forEachDistinct(
        "Checking",
        (hashes, length) ->
            remaining += filter.mightContainHashes(hashes, 0, length, new boolean[length]));
    return filter;
  }

  private String summary(long repeats) {
    String text = "Removed " + Quantities.formatKeys(removed) + " from " + arguments.file + ".";
    if (repeats > 0) {
      text += " Repeats skipped: " + Quantities.formatCount(repeats) + " (see --repeats).";
    }
    if (remaining > 0) {
      text +=
          " Still 'maybe': "
              + Quantities.formatCount(remaining)
              + " (added more often, or false positives).";
    }
    return text;
  }
}
