package io.bloomkit.bench.speed;

import io.bloomkit.bench.speed.subjects.KeyType;
import io.bloomkit.bench.speed.subjects.Library;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One measurement: a library, and what it is asked to do. */
record Cell(
    Library library,
    Operation operation,
    int batch,
    KeyType type,
    int keys,
    double fpp,
    int hitPercent,
    int growth,
    int threads,
    boolean mixed) {

  /** The measurements that this one is compared with. The fastest of them sets the ratio. */
  List<Cell> baselines() {
    if (threads > 1) {
      return List.of(as(library, batch, mixed));
    } else if (!operation.isPerKey() || operation == Operation.PUT_AND_COUNT) {
      return List.of(as(Library.GUAVA, 1, false));
    }
    // No peer has batch calls, so one run of its loop serves both.
    return library.peers(fpp).stream()
        .map(peer -> as(peer, peer == Library.STANDARD ? batch : 1, false))
        .toList();
  }

  /** This cell, its baselines and, beside large batch lookups, the floor. */
  List<Cell> withCompany() {
    List<Cell> all = new ArrayList<>(List.of(this));
    all.addAll(baselines());
    if (library == Library.STANDARD
        && operation == Operation.LOOKUP
        && batch > 1
        && type == KeyType.LONG
        && hitPercent == 0
        && threads == 1
        && !mixed) {
      all.add(as(Library.FLOOR, 1, false));
    }
    return all;
  }

  /** The lookup of absent keys that measures this filter's rate and size. */
  Cell rateSource() {
    return new Cell(library, Operation.LOOKUP, 1, type, keys, fpp, 0, growth, 1, false);
  }

  private Cell as(Library other, int keysPerCall, boolean amongOthers) {
    return new Cell(
        other, operation, keysPerCall, type, keys, fpp, hitPercent, growth, 1, amongOthers);
  }

  static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static String count(int n) {
    return n % 1_000_000 == 0 ? n / 1_000_000 + "M" : n % 1000 == 0 ? n / 1000 + "k" : "" + n;
  }

  /** Describes the work, without the library. */
  String work() {
    return (batch > 1 ? "batch " : "")
        + name(operation)
        + (operation.isPerKey() ? ", " + name(type) : "")
        + ", "
        + count(keys)
        + " at "
        + String.format(Locale.ROOT, "%.0e", fpp).replace("e-0", "e-")
        + (batch > 1 && batch < KeyBenchmark.sliceLength(keys, threads)
            ? ", " + count(batch) + " a call"
            : "")
        + (hitPercent > 0 ? ", " + hitPercent + "% hits" : "")
        + (growth > 1 ? ", grown " + growth + "x" : "")
        + (threads > 1 ? ", " + threads + " threads" : "")
        + (mixed ? ", mixed JVM" : "");
  }
}
