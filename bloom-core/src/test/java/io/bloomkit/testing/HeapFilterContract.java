package io.bloomkit.testing;

import static io.bloomkit.Funnels.byteArrayFunnel;
import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.Funnels.stringFunnel;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.sun.management.ThreadMXBean;
import io.bloomkit.BloomFilter;
import io.bloomkit.BloomQuery;
import io.bloomkit.BloomView;
import io.bloomkit.FilterFiles;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.HashedFilter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.function.Executable;

/** What the variants that live on the heap promise besides: copies, files and serialization. */
public abstract class HeapFilterContract extends BloomFilterContract {
  protected abstract <T> BloomFilter<T> read(InputStream in, Funnel<? super T> funnel)
      throws IOException;

  protected abstract <T> BloomFilter<T> read(Path file, Funnel<? super T> funnel)
      throws IOException;

  protected abstract <T> BloomFilter<T> read(byte[] bytes, Funnel<? super T> funnel)
      throws IOException;

  protected abstract <T> BloomFilter<T> copy(BloomFilter<T> filter);

  /** The filter that this variant's golden files hold, before its keys are put. */
  protected abstract BloomFilter<String> goldenFilter();

  @Property(seed = "5", tries = 30)
  public void roundTripsKeepEveryByte(@ForAll("sizes") int keys, @ForAll("rates") double fpp)
      throws Exception {
    BloomFilter<Long> filter = filled(keys, fpp);
    @SuppressWarnings("unchecked")
    BloomQuery<Long> deserialized = (BloomQuery<Long>) Stored.deserialize(Stored.serialize(filter));
    for (BloomQuery<Long> back :
        List.of(
            this.<Long>read(Stored.stream(filter), longFunnel()),
            FilterFiles.<Long>read(Stored.stream(filter), longFunnel()),
            this.<Long>read(filter.toByteArray(), longFunnel()),
            deserialized,
            copy(filter))) {
      assertEquals(filter.getClass(), back.getClass());
      assertArrayEquals(Stored.bytes(filter), Stored.bytes(back));
      assertEquals(keys, Rates.hits(back, KeyShape.SEQUENTIAL, 0, keys));
    }
  }

  @Example
  public void largeFilterArrivesThroughAStreamOfUnknownLength() throws IOException {
    BloomFilter<Long> filter = filled(1_000_000, 1e-4);
    InputStream unknownLength =
        new ByteArrayInputStream(Stored.bytes(filter)) {
          @Override
          public synchronized int available() {
            return 0;
          }
        };
    BloomFilter<Long> back = read(unknownLength, longFunnel());
    assertArrayEquals(Stored.bytes(filter), Stored.bytes(back));
    assertEquals(1_000_000, Rates.hits(back, KeyShape.SEQUENTIAL, 0, 1_000_000));
  }

  @Example
  public void loadsFromAPathAsItsOwnType() throws IOException {
    BloomFilter<Long> filter = filled(100, 0.01);
    Path file = Files.createTempFile("typed", ".bloom");
    try {
      filter.saveTo(file);
      assertArrayEquals(Stored.bytes(filter), Stored.bytes(read(file, longFunnel())));
      assertFails(file + " holds long keys", () -> read(file, byteArrayFunnel()));
    } finally {
      Files.delete(file);
    }
  }

  @Example
  public void unconfiguredKryoKeepsEveryByteAndALambdaFunnel() {
    BloomFilter<Long> filter = create((key, into) -> into.putLong(-key), 100, 0.01);
    filter.putEach(Rates.keys(KeyShape.SEQUENTIAL, 0, 100));
    Kryo kryo = new Kryo();
    kryo.setRegistrationRequired(false);
    Output out = new Output(64, -1);
    kryo.writeClassAndObject(out, filter);
    out.writeString("next");
    Input in = new Input(out.toBytes());
    @SuppressWarnings("unchecked")
    BloomFilter<Long> read = (BloomFilter<Long>) kryo.readClassAndObject(in);
    assertEquals("next", in.readString());
    for (BloomFilter<Long> back : List.of(read, kryo.copy(filter))) {
      assertTrue(back.contentEquals(filter));
      assertEquals(100, Rates.hits(back, KeyShape.SEQUENTIAL, 0, 100));
      back.putEach(Rates.keys(KeyShape.SEQUENTIAL, 100, 10));
      assertFalse(back.contentEquals(filter));
    }
  }

  @Example
  public void noExpectedKeysCountAsOne() {
    assertTrue(create(longFunnel(), 0, 0.01).put(1L));
    assertEquals(
        create(longFunnel(), 1, 0.01).sizeInBytes(), create(longFunnel(), 0, 0.01).sizeInBytes());
  }

  /** A claim that is held would make the inner put wait for ever. */
  @Example
  public void funnelAndIteratorMayWriteToTheSameFilter() {
    List<HashedFilter<Long>> self = new ArrayList<>();
    Funnel<Long> writing =
        (key, into) -> {
          self.get(0).putHash(key);
          into.putLong(key);
        };
    HashedFilter<Long> filter = create(writing, 3000, 0.01);
    self.add(filter);
    Iterable<Long> keys =
        () ->
            LongStream.range(0, 1000)
                .boxed()
                .filter(key -> filter.put(-key) || key >= 0)
                .iterator();
    assertTimeoutPreemptively(Duration.ofMinutes(1), () -> filter.putEach(keys));
    assertEquals(1999, Rates.hits(filter, KeyShape.SEQUENTIAL, -999, 1999));
  }

  @Example
  public void racingBatchesLoseNoKeyAndKeepTheWinnerRule() throws Exception {
    int keys = 5000;
    long[] all = LongStream.range(0, keys).toArray();
    for (int round = 0; round < 30; round++) {
      BloomFilter<Long> filter = create(longFunnel(), keys, 1e-9, round);
      boolean[][] won = new boolean[2][keys];
      boolean singles = round % 2 == 0;
      Threads.Lockstep lockstep = new Threads.Lockstep();
      Threads.race(
          2,
          thread -> {
            lockstep.arrive(thread, 1);
            if (thread == 0 && singles) {
              for (int key = 0; key < keys; key++) {
                won[0][key] = filter.putLong(key);
              }
            } else {
              filter.putLongs(all, 0, keys, won[thread]);
            }
          });
      assertEquals(keys, Rates.hits(filter, KeyShape.SEQUENTIAL, 0, keys));
      for (int key = 0; key < keys; key++) {
        assertTrue(hasOneWinner() ? won[0][key] != won[1][key] : won[0][key] || won[1][key]);
      }
    }
  }

  @Example
  public void copyIsIndependent() {
    BloomFilter<Long> original = create(longFunnel(), 10, 1e-9);
    BloomFilter<Long> copy = copy(original);
    original.put(1L);
    copy.put(2L);
    assertFalse(copy.mightContain(1L) || original.mightContain(2L));
  }

  @Example
  public void readsExactlyOneFilter() throws IOException {
    InputStream in =
        new SequenceInputStream(Stored.stream(filled(10, 0.01)), Stored.stream(filled(999, 0.1)));
    assertArrayEquals(Stored.bytes(filled(10, 0.01)), Stored.bytes(read(in, longFunnel())));
    assertArrayEquals(Stored.bytes(filled(999, 0.1)), Stored.bytes(read(in, longFunnel())));
    assertEquals(-1, in.read());
  }

  @Example
  public void wrongFunnelIsRefusedWithTheRightOne() {
    BloomFilter<Long> filter = filled(10, 0.01);
    assertFails("Funnels.longFunnel()", () -> read(Stored.stream(filter), stringFunnel(UTF_8)));
    assertFails("longFunnel", () -> FilterFiles.read(Stored.stream(filter), byteArrayFunnel()));
    BloomFilter<Long> named = create(Funnels.named("id-1", longFunnel()), 10, 0.01);
    assertFails("id-1", () -> read(Stored.stream(named), Funnels.named("id-2", longFunnel())));
  }

  @Example
  public void everyTruncationIsReported() {
    byte[] bytes = Stored.bytes(overfilled());
    for (int length = 0; length < bytes.length; length++) {
      assertUnreadable("truncated", Arrays.copyOf(bytes, length));
    }
  }

  @Example
  public void everyFlippedBitIsReported() {
    byte[] bytes = Stored.bytes(overfilled());
    for (int bit = 0; bit < 8 * bytes.length; bit++) {
      byte[] damaged = bytes.clone();
      damaged[bit / 8] ^= (byte) (1 << (bit % 8));
      assertUnreadable("damaged", damaged);
    }
  }

  @Example
  public void anyHeaderWithRightChecksumsGivesAFilterOrAnIoException() {
    byte[] bytes = Stored.bytes(overfilled());
    int refused = 0;
    for (int bit = 0; bit < 8 * 192; bit++) {
      byte[] forged = bytes.clone();
      forged[bit / 8] ^= (byte) (1 << (bit % 8));
      try {
        BloomFilter<Long> filter =
            read(new ByteArrayInputStream(Stored.repairChecksums(forged)), longFunnel());
        assertEquals(forged.length, Stored.bytes(filter).length);
        assertTrue(filter.expectedFpp() >= 0 && filter.expectedFpp() <= 1);
      } catch (IOException e) {
        refused++;
      }
    }
    assertTrue(refused > 0 && refused < 8 * 192);
  }

  private BloomFilter<Long> overfilled() {
    BloomFilter<Long> filter = create(longFunnel(), 20, 1e-3);
    LongStream.range(0, 30).forEach(filter::putLong);
    return filter;
  }

  private void assertUnreadable(String cause, byte[] bytes) {
    assertFails(cause, () -> read(new ByteArrayInputStream(bytes), longFunnel()));
    assertFails(cause, () -> FilterFiles.wrap(ByteBuffer.wrap(bytes), longFunnel()));
  }

  public static void assertFails(String cause, Executable call) {
    String message = assertThrows(IOException.class, call).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Example
  public void goldenFilesPinTheFormat() throws Exception {
    BloomFilter<String> filter = goldenFilter();
    Golden.fill(filter);
    Golden.assertPinned(getClass(), "golden.bloom", filter);
    Object deserialized = Stored.deserialize(Stored.resource(getClass(), "golden.ser"));
    assertArrayEquals(Stored.bytes(filter), Stored.bytes((BloomQuery<?>) deserialized));
  }

  @Example
  public void copiesAndSavesHoldEveryFinishedPutWhileAnotherThreadWrites() throws Exception {
    int keys = 300_000;
    BloomFilter<Long> filter = create(longFunnel(), keys / 50, 1e-3);
    AtomicLong finished = new AtomicLong();
    Threads.race(
        2,
        thread -> {
          for (long key = 0; thread == 0 && key < keys; key++) {
            filter.putLong(key);
            finished.set(key + 1);
          }
          for (long before = 0; thread == 1 && before < keys; ) {
            before = finished.get();
            BloomQuery<Long> saved = read(Stored.stream(filter), longFunnel());
            assertEquals(before, Rates.hits(copy(filter), KeyShape.SEQUENTIAL, 0, before));
            assertEquals(before, Rates.hits(saved, KeyShape.SEQUENTIAL, 0, before));
          }
        });
  }

  @Example
  public void funnelMayUseAnotherFilterInsideABatch() {
    BloomView<Long> other = filled(100, 0.01);
    Funnel<Long> nosy =
        (key, into) ->
            into.putLong(key + other.mightContainLongs(new long[] {1, 2}, 0, 2, new boolean[2]));
    BloomFilter<Long> filter = create(nosy, 100, 1e-6);
    List<Long> keys = LongStream.range(0, 100).boxed().toList();
    filter.putEach(keys);
    keys.forEach(key -> assertTrue(filter.mightContain(key)));
  }

  @Example
  public void longAndByteCallsAllocateNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    HashedFilter<Long> longs = create(longFunnel(), 100_000, 1e-4);
    HashedFilter<byte[]> bytes = create(byteArrayFunnel(), 100_000, 1e-4);
    long[] keys = new long[300];
    byte[] key = new byte[20];
    boolean[] results = new boolean[keys.length];
    long fewest = Long.MAX_VALUE;
    // The first rounds link call sites and fill the pool.
    for (int round = 1; round <= 20; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      key[5] = (byte) round;
      keys[0] = -round;
      longs.putLong(1000L * round);
      longs.mightContainLong(1000);
      longs.putLongs(keys, 0, keys.length);
      longs.mightContainLongs(keys, 0, keys.length, results);
      bytes.put(key);
      bytes.putBytes(key, 1, 12);
      bytes.mightContain(key);
      bytes.mightContainBytes(key, 1, 12);
      fewest = Math.min(fewest, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertEquals(0, fewest);
  }

  @Example
  public void arrayMustHoldOneFilterAndNothingElse() {
    byte[] bytes = filled(20, 0.01).toByteArray();
    assertFails(
        "1 bytes after the end", () -> read(Arrays.copyOf(bytes, bytes.length + 1), longFunnel()));
    assertFails(
        "The array is truncated", () -> read(Arrays.copyOf(bytes, bytes.length - 1), longFunnel()));
    assertFails("The array is truncated", () -> read(new byte[0], longFunnel()));
  }

  @Example
  public void viewSaysWhatItIs() throws IOException {
    BloomFilter<Long> filter = filled(20, 0.01);
    String view = FilterFiles.wrap(ByteBuffer.wrap(filter.toByteArray()), longFunnel()).toString();
    assertTrue(view.matches("read-only \\w+ filter of long keys: .* bytes"), view);
  }
}
