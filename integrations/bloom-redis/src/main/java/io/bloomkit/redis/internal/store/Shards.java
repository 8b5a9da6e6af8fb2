package io.bloomkit.redis.internal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Fill;
import io.bloomkit.internal.layout.PairedLayout;
import io.bloomkit.redis.internal.wire.Call;
import io.bloomkit.redis.internal.wire.Script;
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
 * A shard is a string of big-endian words, which is how BITFIELD reads them: the marker of its
 * generation, the stamp of its server's term, then one segment of each partition. Every call checks
 * both, and takes a shard that fails either check for missing. No put creates a key, so a
 * shard that has gone never reads as zeros, unless a client that tolerates that refills it.
 */

/** The keys in Redis of one generation, as whole strings and as segments. Thread-safe. */
public final class Shards {
  static final Rawable GET = RawableFactory.from("GET".getBytes(US_ASCII));
  static final Rawable WORD = RawableFactory.from("i64".getBytes(US_ASCII));

  /** The reply of shard.lua when the shard is missing. */
  static final Long MISSING = -1L;

  /** What shard.lua XORs into the marker of a sealed shard. */
  private static final long SEALED = 2;

  static final int LEADING_WORDS = 2;
  static final int WORDS_PER_CALL = 8192;

  private final Transport transport;
  private final FilterName name;
  private final Generation generation;
  private final PairedLayout layout;
  private final boolean live;
  private final boolean anyStamp;

  /** Those of a generation that is being built are not yet {@code live}, and have other keys. */
  Shards(
      Transport transport, FilterName name, Generation generation, boolean live, boolean anyStamp) {
    this.transport = transport;
    this.name = name;
    this.generation = generation;
    this.layout = generation.layout();
    this.live = live;
    this.anyStamp = anyStamp;
  }

  /** The same shards, for calls that go ahead even if a shard may have lost writes. */
  public Shards withAnyStamp() {
    return new Shards(transport, name, generation, live, true);
  }

  /** Starts an operation of shard.lua or update.lua, which begin with the same arguments. */
  static Call script(
      Script script, String operation, long generation, boolean anyStamp, byte[]... keys) {
    return script.call(operation, keys).add(marker(generation)).add(anyStamp ? 1 : 0);
  }

  private Call script(String operation, int shard) {
    return script(Script.SHARD, operation, generation.id(), anyStamp, key(shard));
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
  @Nullable List<?> wordsIn(Call read) {
    List<?> words = (List<?>) read.reply();
    return generation.hasMarker(markerIn(words))
            && (anyStamp || read.termAfter().trusts((Long) words.get(1)))
        ? words.subList(LEADING_WORDS, words.size())
        : null;
  }

  public Generation generation() {
    return generation;
  }

  Transport transport() {
    return transport;
  }

  FilterName name() {
    return name;
  }

  boolean takesAnyStamp() {
    return anyStamp;
  }

  byte[] key(int shard) {
    return live ? name.liveKey(shard) : name.buildKey(shard, generation.id());
  }

  /** The place in its shard, counted in words, of a word of the table. */
  int place(int word) {
    int partition = word / layout.segmentWords(0) / layout.segments();
    int inSegment = (word - layout.segmentStart(partition, 0)) % layout.segmentWords(partition);
    return LEADING_WORDS + partition * layout.segmentWords(0) + inSegment;
  }

  /** Creates empty shards. */
  void allocate() {
    onEach(shard -> script("allocate", shard).add(lastByte()));
  }

  /** Creates those that are missing, empty. They answer only to calls that take any stamp. */
  void refill() {
    onEach(
        shard ->
            script(
                    Script.SHARD,
                    "refill",
                    generation.id(),
                    true,
                    key(shard),
                    name.journalKey(shard))
                .add(lastByte()));
  }

  private long lastByte() {
    return ((long) LEADING_WORDS + layout.words() / layout.segments()) * Long.BYTES - 1;
  }

  /**
   * Sets the expiry of whichever keys of the first {@code shards} have this generation's marker.
   */
  void expire(int shards, long millis) {
    long id = generation.id();
    transport.send(
        IntStream.range(0, shards)
            .mapToObj(i -> new byte[][] {name.buildKey(i, id), name.liveKey(i), name.journalKey(i)})
            .map(keys -> script(Script.SHARD, "expire", id, true, keys).add(millis))
            .toList());
  }

  /** Returns when the shards that are left expire, 0 for never, or -1 if none is left. */
  long expiry() {
    return onEach(shard -> script("expiry", shard)).stream()
        .mapToLong(Long.class::cast)
        .max()
        .orElseThrow();
  }

  boolean has(int shard) {
    Call read = startRead(shard);
    transport.send(read);
    return wordsIn(read) != null;
  }

  /** Whether {@link Journals} has puts to the first shard wait. */
  boolean isSealed() {
    return (markerIn(transport.send(readMarker(key(0)))) ^ generation.id()) == SEALED;
  }

  public boolean isWhole() {
    return areThere(0, generation.shards());
  }

  /** Checks up to {@code count} shards from {@code first} on, wrapping around after the last. */
  public boolean areThere(int first, int count) {
    int shards = generation.shards();
    return !transport
        .send(
            IntStream.range(first, first + Math.min(count, shards))
                .mapToObj(shard -> script("length", shard % shards))
                .toList())
        .contains(MISSING);
  }

  /** Stamps them with their servers' present terms, and returns false if one does not exist. */
  boolean stamp() {
    return !onEach(shard -> script("stamp", shard)).contains(MISSING);
  }

  void delete() {
    onEach(shard -> script("delete", shard));
  }

  /** Renames built shards over the live ones. It does nothing when it comes late or twice. */
  void promote(long previous) {
    onEach(
        shard -> script(Script.SHARD, "promote", previous, true, name.liveKey(shard), key(shard)));
  }

  List<Object> onEach(IntFunction<Call> call) {
    return transport.send(IntStream.range(0, generation.shards()).mapToObj(call).toList());
  }

  /** The number of segments in all partitions. They are numbered in the order of a file. */
  int segments() {
    return layout.lines() * layout.segments();
  }

  /** The length of one segment, which is never more than that of the first. */
  int segmentWords(int segment) {
    return layout.segmentWords(segment / layout.segments());
  }

  /** Returns the words of one segment, or null if its shard is missing. */
  long @Nullable [] read(int segment) {
    int length = segmentWords(segment);
    List<Call> calls = new ArrayList<>();
    for (int from = 0; from < length; from += WORDS_PER_CALL) {
      long start = byteOffset(segment, from);
      long bytes = (long) Math.min(WORDS_PER_CALL, length - from) * Long.BYTES;
      calls.add(script("read", segment % layout.segments()).add(start).add(start + bytes - 1));
    }
    ByteBuffer bytes = ByteBuffer.allocate(length * Long.BYTES);
    for (Object reply : transport.send(calls)) {
      if (!(reply instanceof byte[] piece)) {
        return null;
      }
      bytes.put(piece);
    }
    long[] words = new long[length];
    bytes.flip().asLongBuffer().get(words);
    return words;
  }

  /** Overwrites one segment, and returns false if its shard is missing. */
  boolean write(int segment, long[] words) {
    List<Call> calls = new ArrayList<>();
    for (int from = 0; from < words.length; from += WORDS_PER_CALL) {
      int count = Math.min(WORDS_PER_CALL, words.length - from);
      ByteBuffer piece = ByteBuffer.allocate(count * Long.BYTES);
      piece.asLongBuffer().put(words, from, count);
      Call write = script("write", segment % layout.segments());
      calls.add(write.add(byteOffset(segment, from)).add(piece.array()));
    }
    return !transport.sendBulky(calls).contains(MISSING);
  }

  private long byteOffset(int segment, int word) {
    return (long) place(layout.segmentStart(segment / layout.segments(), 0) + word) * Long.BYTES;
  }

  /** As {@link #fill}, from no more than this many words of the first shard. */
  public @Nullable Fill estimateFill(int words) {
    long start = LEADING_WORDS * Long.BYTES;
    Call read = script("read", 0).add(start).add(start + (long) words * Long.BYTES - 1);
    if (!(transport.send(read) instanceof byte[] bytes)) {
      return null;
    }
    long[] sample = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).asLongBuffer().get(sample);
    return new Fill(layout, countOccupied(sample) * layout.words() / sample.length);
  }

  private long countOccupied(long[] words) {
    return Arrays.stream(words).map(generation.header().cells()::countOccupied).sum();
  }

  /** Returns null if a shard is missing. */
  @Nullable Fill fill() {
    if (generation.header().cells() == Cells.BITS) {
      List<Object> counts = onEach(shard -> script("count", shard));
      return counts.contains(MISSING)
          ? null
          : new Fill(layout, counts.stream().mapToLong(Long.class::cast).sum());
    }
    // Redis has no command that counts counters, and a script would hold it up for too long.
    long occupied = 0;
    for (int segment = 0; segment < segments(); segment++) {
      long[] words = read(segment);
      if (words == null) {
        return null;
      }
      occupied += countOccupied(words);
    }
    return new Fill(layout, occupied);
  }
}
