package io.bloomkit.redis.internal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Fill;
import io.bloomkit.internal.layout.PairedLayout;
import io.bloomkit.redis.internal.wire.Call;
import io.bloomkit.redis.internal.wire.Script;
import io.bloomkit.redis.internal.wire.ServerRuns;
import io.bloomkit.redis.internal.wire.Transport;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.args.Rawable;
import redis.clients.jedis.args.RawableFactory;

/*
 * A shard is a string of big-endian words, which is how BITFIELD reads them: the marker, the stamp
 * (see ServerRuns), then one segment of each partition. Every call checks both, and takes a shard
 * that fails either check for missing. Only allocate creates a key, so a shard that has gone stays
 * gone and never reads as zeros.
 */

/** The keys in Redis of one generation, as whole strings and as runs of words. */
public final class Shards {
  static final Rawable GET = RawableFactory.from("GET".getBytes(US_ASCII));
  static final Rawable WORD = RawableFactory.from("i64".getBytes(US_ASCII));

  /** The script's reply when the shard is missing. */
  static final Long MISSING = -1L;

  private static final int LEADING_WORDS = 2;
  private static final int WORDS_PER_CALL = 8192;

  private final Transport transport;
  private final FilterName name;
  private final Generation generation;
  private final PairedLayout layout;
  private final boolean staged;

  private Shards(Transport transport, FilterName name, Generation generation, boolean staged) {
    this.transport = transport;
    this.name = name;
    this.generation = generation;
    this.layout = generation.layout();
    this.staged = staged;
  }

  public static Shards live(Transport transport, FilterName name, Generation generation) {
    return new Shards(transport, name, generation, false);
  }

  public static Shards staged(Transport transport, FilterName name, Generation generation) {
    return new Shards(transport, name, generation, true);
  }

  static byte[] marker(long generation) {
    return ByteBuffer.allocate(Long.BYTES).putLong(generation).array();
  }

  /** Starts a read whose reply begins with the marker, or with 0 if there is no such key. */
  static Call readMarker(byte[] key) {
    return Call.of(Protocol.Command.BITFIELD_RO, key).add(GET).add(WORD).add(0);
  }

  static long markerIn(Object reply) {
    return (Long) ((List<?>) reply).get(0);
  }

  /** Starts a read whose reply begins with the marker and the stamp. */
  Call startRead(int shard) {
    return readMarker(key(shard)).add(GET).add(WORD).add(Long.SIZE);
  }

  /** Returns the further words of a read, or null if its shard is missing. */
  @Nullable List<?> wordsIn(Call read, Object reply) {
    List<?> words = (List<?>) reply;
    return markerIn(reply) == generation.id()
            && ServerRuns.trusts(read.serverRun(), (Long) words.get(1))
        ? words.subList(LEADING_WORDS, words.size())
        : null;
  }

  public Generation generation() {
    return generation;
  }

  public Transport transport() {
    return transport;
  }

  private byte[] key(int shard) {
    return staged ? name.stagedKey(shard, generation.id()) : name.liveKey(shard);
  }

  public Call script(String operation, int shard) {
    return Script.SHARD.call(operation, key(shard)).add(marker(generation.id()));
  }

  /** The place in its shard, counted in words, of a word of the table. */
  int place(int word) {
    int partition = word / layout.segmentWords(0) / layout.segments();
    int inSegment = (word - layout.segmentStart(partition, 0)) % layout.segmentWords(partition);
    return LEADING_WORDS + partition * layout.segmentWords(0) + inSegment;
  }

  /** Creates empty shards, which outlive a restart if their server has an append-only file. */
  public void allocate() {
    allocate("allocate");
  }

  public void allocateForThisRun() {
    allocate("allocate-for-run");
  }

  private void allocate(String operation) {
    long lastByte = ((long) LEADING_WORDS + layout.words() / layout.segments()) * Long.BYTES - 1;
    onEach(shard -> script(operation, shard).add(lastByte));
  }

  boolean has(int shard) {
    Call read = startRead(shard);
    return wordsIn(read, transport.run(read)) != null;
  }

  boolean isWhole() {
    return !onEach(shard -> script("check", shard)).contains(MISSING);
  }

  /** Whether all are there, whatever their stamps. */
  boolean allExist() {
    return onEach(shard -> readMarker(key(shard))).stream()
        .allMatch(reply -> markerIn(reply) == generation.id());
  }

  /** Has the present runs vouch for the shards, and returns false if one does not exist. */
  boolean stamp() {
    return !onEach(shard -> script("stamp", shard)).contains(MISSING);
  }

  public void delete() {
    onEach(shard -> script("delete", shard));
  }

  /** Renames staged shards over the live ones. It does nothing when it comes late or twice. */
  void promote(long previous) {
    onEach(
        shard ->
            Script.SHARD.call("promote", name.liveKey(shard), key(shard)).add(marker(previous)));
  }

  private List<Object> onEach(IntFunction<Call> call) {
    return transport.run(IntStream.range(0, generation.shards()).mapToObj(call).toList());
  }

  /** The number of runs: the table's segments, in the order of the file format. */
  int runs() {
    return layout.lines() * layout.segments();
  }

  /** The length of one run, which is never more than that of the first. */
  int runWords(int run) {
    return layout.segmentWords(run / layout.segments());
  }

  /** Returns the words of one run, or null if its shard is missing. */
  public long @Nullable [] read(int run) {
    List<Call> calls = new ArrayList<>();
    for (int from = 0; from < runWords(run); from += WORDS_PER_CALL) {
      long start = byteOffset(run, from);
      long bytes = (long) Math.min(WORDS_PER_CALL, runWords(run) - from) * Long.BYTES;
      calls.add(script("read", run % layout.segments()).add(start).add(start + bytes - 1));
    }
    ByteBuffer bytes = ByteBuffer.allocate(runWords(run) * Long.BYTES);
    for (Object reply : transport.run(calls)) {
      if (!(reply instanceof byte[] piece)) {
        return null;
      }
      bytes.put(piece);
    }
    long[] words = new long[runWords(run)];
    bytes.flip().asLongBuffer().get(words);
    return words;
  }

  /** Overwrites one run, and returns false if its shard is missing. */
  public boolean write(int run, long[] words) {
    List<Call> calls = new ArrayList<>();
    for (int from = 0; from < words.length; from += WORDS_PER_CALL) {
      int count = Math.min(WORDS_PER_CALL, words.length - from);
      ByteBuffer piece = ByteBuffer.allocate(count * Long.BYTES);
      piece.asLongBuffer().put(words, from, count);
      calls.add(
          script("write", run % layout.segments()).add(byteOffset(run, from)).add(piece.array()));
    }
    return !transport.runBulky(calls).contains(MISSING);
  }

  private long byteOffset(int run, int word) {
    return (long) place(layout.segmentStart(run / layout.segments(), 0) + word) * Long.BYTES;
  }

  /** Returns null if a shard is missing. */
  public @Nullable Fill fill() {
    Cells cells = generation.header().cells();
    if (cells == Cells.BITS) {
      List<Object> counts = onEach(shard -> script("count", shard));
      return counts.contains(MISSING)
          ? null
          : new Fill(layout, counts.stream().mapToLong(Long.class::cast).sum());
    }
    // Redis has no command that counts counters, and a script would hold it up for too long.
    long occupied = 0;
    for (int run = 0; run < runs(); run++) {
      long[] words = read(run);
      if (words == null) {
        return null;
      }
      occupied += Arrays.stream(words).map(cells::countOccupied).sum();
    }
    return new Fill(layout, occupied);
  }
}
