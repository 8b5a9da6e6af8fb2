package io.bloomkit.bench.speed;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnels;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.bench.speed.subjects.Library;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Times merging, saving, loading and creating standard filters, beside Guava's. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH fills in the parameters and then calls the setup.
public class FilterBenchmark {
  /** Creations and updates are too short to time singly. */
  static final int REPEATS = 100;

  private static final int BUFFER_BYTES = 1 << 16;

  @Param public Library library;
  @Param public Operation operation;

  @Param("80000000")
  public int keys;

  @Param("0.01")
  public double fpp;

  private Calls<?> calls;
  private Path file;
  private long nextKey;
  byte[] updated;

  private abstract class Calls<F> {
    private F source;
    private F original;
    private F target;
    private byte[] stored;

    abstract F create(int expectedKeys);

    abstract F filled(long seed) throws IOException;

    abstract F copy(F filter);

    abstract void merge(F into, F from);

    abstract void save(F filter, OutputStream out) throws IOException;

    abstract F load(InputStream in) throws IOException;

    abstract byte[] update(byte[] stored, long key) throws IOException;

    void prepare() throws IOException {
      source = operation == Operation.CREATE ? create(keys) : filled(1);
      original = operation == Operation.MERGE ? filled(2) : source;
      saveSource();
      stored = operation == Operation.UPDATE ? Files.readAllBytes(file) : new byte[0];
    }

    void reset() throws IOException {
      target = operation == Operation.MERGE ? copy(original) : original;
      if (operation == Operation.SAVE) {
        Files.delete(file);
      }
    }

    private void saveSource() throws IOException {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES)) {
        save(source, out);
      }
    }

    F run() throws IOException {
      switch (operation) {
        case MERGE -> merge(target, source);
        case SAVE -> saveSource();
        case LOAD -> {
          try (InputStream in = new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES)) {
            target = load(in);
          }
        }
        case UPDATE -> {
          for (int i = 0; i < REPEATS; i++) {
            updated = update(stored, nextKey++);
          }
        }
        default -> {
          // Each creation asks for another size than the last, so that it is sized anew.
          for (int i = 0; i < REPEATS; i++) {
            target = create(keys + i);
          }
        }
      }
      return target;
    }
  }

  private final class OurCalls extends Calls<StandardBloomFilter<Long>> {
    @Override
    StandardBloomFilter<Long> create(int expectedKeys) {
      return BloomFilter.create(Funnels.longFunnel(), expectedKeys, fpp);
    }

    @Override
    StandardBloomFilter<Long> filled(long seed) {
      StandardBloomFilter<Long> filter = create(keys);
      filter.putEach(new SplittableRandom(seed).longs(keys)::iterator);
      return filter;
    }

    @Override
    StandardBloomFilter<Long> copy(StandardBloomFilter<Long> filter) {
      return filter.copy();
    }

    @Override
    void merge(StandardBloomFilter<Long> into, StandardBloomFilter<Long> from) {
      into.putAll(from);
    }

    @Override
    void save(StandardBloomFilter<Long> filter, OutputStream out) throws IOException {
      filter.writeTo(out);
    }

    @Override
    StandardBloomFilter<Long> load(InputStream in) throws IOException {
      return BloomFilter.readFrom(in, Funnels.longFunnel());
    }

    @Override
    byte[] update(byte[] stored, long key) throws IOException {
      BloomFilter<Long> filter = BloomFilter.readFrom(stored, Funnels.longFunnel());
      filter.putLong(key);
      return filter.toByteArray();
    }
  }

  private final class GuavaCalls extends Calls<com.google.common.hash.BloomFilter<Long>> {
    private static final int HEADER_BYTES = 6;

    @Override
    com.google.common.hash.BloomFilter<Long> create(int expectedKeys) {
      return com.google.common.hash.BloomFilter.create(
          com.google.common.hash.Funnels.longFunnel(), expectedKeys, fpp);
    }

    /** Random words look like a filter at capacity, and save a minute of puts. */
    @Override
    com.google.common.hash.BloomFilter<Long> filled(long seed) throws IOException {
      ByteArrayOutputStream empty = new ByteArrayOutputStream();
      save(create(keys), empty);
      byte[] bytes = new byte[empty.size()];
      new SplittableRandom(seed).nextBytes(bytes);
      System.arraycopy(empty.toByteArray(), 0, bytes, 0, HEADER_BYTES);
      return load(new ByteArrayInputStream(bytes));
    }

    @Override
    com.google.common.hash.BloomFilter<Long> copy(com.google.common.hash.BloomFilter<Long> filter) {
      return filter.copy();
    }

    @Override
    void merge(
        com.google.common.hash.BloomFilter<Long> into,
        com.google.common.hash.BloomFilter<Long> from) {
      into.putAll(from);
    }

    @Override
    void save(com.google.common.hash.BloomFilter<Long> filter, OutputStream out)
        throws IOException {
      filter.writeTo(out);
    }

    @Override
    com.google.common.hash.BloomFilter<Long> load(InputStream in) throws IOException {
      return com.google.common.hash.BloomFilter.readFrom(
          in, com.google.common.hash.Funnels.longFunnel());
    }

    @Override
    byte[] update(byte[] stored, long key) throws IOException {
      var filter = load(new ByteArrayInputStream(stored));
      filter.put(key);
      ByteArrayOutputStream out = new ByteArrayOutputStream(stored.length);
      filter.writeTo(out);
      return out.toByteArray();
    }
  }

  @Setup
  public void prepare() throws IOException {
    file = Files.createTempFile("speed", ".bloom");
    calls = library == Library.GUAVA ? new GuavaCalls() : new OurCalls();
    calls.prepare();
  }

  @Setup(Level.Invocation)
  public void reset() throws IOException {
    calls.reset();
  }

  @TearDown
  public void deleteFile() throws IOException {
    Files.deleteIfExists(file);
  }

  @Benchmark
  public Object run() throws IOException {
    return calls.run();
  }
}
