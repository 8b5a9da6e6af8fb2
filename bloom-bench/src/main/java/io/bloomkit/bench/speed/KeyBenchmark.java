package io.bloomkit.bench.speed;

import io.bloomkit.Funnels;
import io.bloomkit.bench.speed.subjects.KeyType;
import io.bloomkit.bench.speed.subjects.Keys;
import io.bloomkit.bench.speed.subjects.Library;
import io.bloomkit.bench.speed.subjects.Subject;
import java.util.List;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Times puts, lookups and removes, a slice of the key stream at a time. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH fills in the parameters and then calls the setup.
public class KeyBenchmark {
  static final int MAX_SLICE = 100_000;

  /** Short loops, called often, get the JIT's ordinary compilation and not its on-stack one. */
  private static final int LOOP_LENGTH = 1000;

  @Param public Library library;
  @Param public Operation operation;
  @Param public KeyType type;

  /** The number of keys in each call. */
  @Param("1")
  public int batch;

  @Param("100000")
  public int keys;

  @Param("0.01")
  public double fpp;

  @Param("0")
  public int hitPercent;

  @Param("1")
  public int growth;

  @Param("1")
  public int threads = 1;

  @Param("false")
  public boolean mixed;

  private Keys stream;
  private Subject subject;
  private int cursor;
  private int sinceFresh;

  /** Several threads take short slices, so that they meet in one filter even if it is small. */
  static int sliceLength(int keys, int threads) {
    return Math.min(threads == 1 ? keys : Math.max(1, keys / 10), MAX_SLICE);
  }

  /** One thread's next slice, and its tallies. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Slice {
    public long hits;
    public long probes;
    public long bytes;

    private final boolean[] results = new boolean[MAX_SLICE];
    private Subject subject;
    private int from;

    /** Runs outside the timed part, as does replacing a filter that has been used up. */
    @Setup(Level.Invocation)
    public void next(KeyBenchmark benchmark) {
      benchmark.claim(this);
    }
  }

  @Setup
  public void prepare() {
    if (mixed) {
      useEverything();
    }
    subject = fresh();
    int length = Keys.streamLength(type);
    stream =
        switch (operation) {
          case LOOKUP -> Keys.queries(type, keys, hitPercent, length);
          case PUT, PUT_AND_COUNT -> Keys.numbered(type, 0, Math.max(keys, length));
          default -> Keys.numbered(type, 0, keys);
        };
    System.gc();
  }

  private Subject fresh() {
    Subject empty = library.create(type, keys, fpp, growth);
    return operation == Operation.PUT || operation == Operation.PUT_AND_COUNT
        ? empty
        : empty.filled(type, keys);
  }

  private synchronized void claim(Slice slice) {
    int length = sliceLength(keys, threads);
    if (operation != Operation.LOOKUP && sinceFresh + length > keys) {
      subject = fresh();
      sinceFresh = 0;
    }
    if (cursor + length > stream.longs.length) {
      cursor = 0;
    }
    slice.subject = subject;
    slice.from = cursor;
    cursor += length;
    sinceFresh += length;
  }

  /** Leaves the JIT's profiles as an application with many filters would. */
  private static void useEverything() {
    int count = 2000;
    boolean[] results = new boolean[count];
    for (int round = 0; round < 8; round++) {
      for (int i = 0; i < count; i++) {
        Funnels.textFunnel().hash("ключ".repeat(1 + i % 8));
      }
      for (KeyType type : KeyType.values()) {
        Keys keys = Keys.numbered(type, count / 2, count);
        for (Library library :
            List.of(
                Library.STANDARD,
                Library.COUNTING,
                Library.SCALABLE,
                Library.EXPIRING,
                Library.MAPPED,
                Library.CLASSIC)) {
          Subject subject =
              library
                  .create(type, 2 * count, Math.pow(0.01, 1 + round % 3), 10)
                  .filled(type, count);
          subject.hasLoop(keys, 0, count);
          subject.hasBatch(keys, 0, count, results);
          subject.putLoop(keys, 0, count);
        }
      }
    }
  }

  @Benchmark
  public void run(Slice slice) {
    int length = sliceLength(keys, threads);
    int step = batch > 1 ? batch : LOOP_LENGTH;
    for (int done = 0; done < length; done += step) {
      call(slice, slice.from + done, Math.min(step, length - done));
    }
    if (slice.probes == 0) {
      slice.bytes = slice.subject.bytes();
    }
    slice.probes += length;
  }

  private void call(Slice slice, int from, int count) {
    Subject target = slice.subject;
    if (operation == Operation.LOOKUP) {
      slice.hits +=
          batch > 1
              ? target.hasBatch(stream, from, count, slice.results)
              : target.hasLoop(stream, from, count);
    } else if (operation == Operation.PUT_AND_COUNT) {
      slice.hits += target.putAndCountLoop(stream, from, count);
    } else if (operation == Operation.PUT && batch > 1) {
      target.putBatch(stream, from, count);
    } else if (operation == Operation.PUT) {
      target.putLoop(stream, from, count);
    } else if (batch > 1) {
      ((Subject.Removing) target).removeBatch(stream, from, count);
    } else {
      ((Subject.Removing) target).removeLoop(stream, from, count);
    }
  }
}
