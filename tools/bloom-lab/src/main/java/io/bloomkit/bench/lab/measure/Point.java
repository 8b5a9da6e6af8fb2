package io.bloomkit.bench.lab.measure;

import io.bloomkit.bench.lab.Claim;
import io.bloomkit.bench.lab.Experiment;
import io.bloomkit.bench.lab.KeySource;
import io.bloomkit.bench.lab.LabFilter;
import io.bloomkit.bench.lab.Numbers;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Row.Outcome;
import io.bloomkit.bench.lab.Setting;
import io.bloomkit.bench.lab.Subject;
import io.bloomkit.bench.lab.filters.KitFilter;
import io.bloomkit.bench.lab.keys.Keys;
import io.bloomkit.internal.hash.Hashes;
import java.util.List;
import java.util.stream.LongStream;

/** A point that is yet to be measured. */
public record Point(
    Setting setting, KeySource source, Claim claim, Ranges ranges, Builder builder) {

  /** Makes a filter and brings it into the state that is to be measured. */
  public interface Builder {
    LabFilter build(Keys keys, long seed);
  }

  /**
   * Which keys, by their index, a built filter must find, and which it has never seen.
   *
   * @param firstMember earlier keys were put, but have been removed or have expired
   * @param firstAbsent no key from here on was put or removed
   */
  public record Ranges(long firstMember, long members, long firstAbsent) {}

  /** Refuses a key source that would leave less than half of its keys for trials. */
  public Point {
    long needed = 2 * ranges.firstAbsent();
    if (needed > source.size()) {
      throw new IllegalArgumentException(
          ("%s has %s distinct keys, but %s needs %s, half of them as absent keys."
                  + " Lower n(), or give more keys.")
              .formatted(
                  source.name(), Numbers.count(source.size()), setting, Numbers.count(needed)));
    }
  }

  /** Returns the point of a subject that is simply filled to the setting's load. */
  public static Point filled(Subject subject, Setting setting, KeySource source) {
    double load = setting.get(Parameter.LOAD, 1);
    long n = setting.n();
    Setting named = setting.named(subject.name());
    long members = Math.max(1, Math.round((double) n * load));
    return new Point(
        named,
        source,
        subject.claim().atLoad(load),
        new Ranges(0, members, members),
        (keys, seed) -> {
          LabFilter filter = subject.factory().create(named, seed);
          keys.put(filter, 0, members);
          return filter;
        });
  }

  /** A filter's outcome depends on its index, the seed and the setting, never on other points. */
  List<Outcome> measure(long labSeed, long firstFilter, long filters, long trialsEach) {
    long pointSeed = Hashes.ofLong(labSeed) ^ Hashes.ofChars(setting.experiment() + " " + setting);
    return LongStream.range(firstFilter, firstFilter + filters)
        .mapToObj(index -> measureOne(Hashes.ofLong(pointSeed + index * Hashes.GOLDEN), trialsEach))
        .toList();
  }

  private Outcome measureOne(long seed, long trials) {
    Keys keys = source.draw(seed);
    LabFilter filter = build(keys, Hashes.ofLong(seed));
    long members = ranges.members();
    return new Outcome(
        keys.hits(filter, ranges.firstAbsent(), trials),
        trials == 0 ? 0 : members - keys.hits(filter, ranges.firstMember(), members),
        filter.predictedFpp(members),
        filter.sizeInBytes(),
        filter.saturatedCounters(),
        filter.stages().isPresent() ? filter.stages().getAsInt() : Double.NaN,
        setting.swept().containsKey(Parameter.ILLEGAL_REMOVES)
            ? (double) ((KitFilter) filter).acceptedRemoves()
            : Double.NaN,
        setting.swept().containsKey(Parameter.COUNTER)
            ? (double) ((KitFilter) filter).countersFrom((int) setting.get(Parameter.COUNTER))
            : Double.NaN);
  }

  private LabFilter build(Keys keys, long seed) {
    try {
      return builder.build(keys, seed);
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new IllegalArgumentException(setting + " cannot be built: " + e.getMessage(), e);
    }
  }

  boolean isSizeOnly() {
    return setting.experiment() == Experiment.SPACE;
  }

  /** The keys that are left for one filter's trials. */
  long absentKeys() {
    return source.size() - ranges.firstAbsent();
  }

  /** A rough cost of one put or lookup, for the estimate of the running time. */
  double nanosPerKey() {
    boolean ours =
        !setting.experiment().reads("filters")
            || Subject.BLOOMKIT.stream().anyMatch(each -> each.name().equals(setting.subject()));
    boolean text = source.isText() || setting.experiment() == Experiment.HASH;
    double cacheMisses = ranges.members() > 2_000_000 ? 3 : 1;
    return ((ours ? 10 : 35) + (text ? 50 : 0)) * cacheMisses;
  }

  /** The rough time that one filter takes. */
  double nanos(long trials) {
    double allocation = setting.get(Parameter.M, 0) / 20;
    return allocation + nanosPerKey() * (3.0 * (double) ranges.firstAbsent() + (double) trials);
  }
}
