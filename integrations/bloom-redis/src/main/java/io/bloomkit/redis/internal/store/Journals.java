package io.bloomkit.redis.internal.store;

import static io.bloomkit.redis.internal.store.Shards.LEADING_WORDS;
import static io.bloomkit.redis.internal.store.Shards.WORDS_PER_CALL;

import io.bloomkit.redis.internal.wire.Call;
import io.bloomkit.redis.internal.wire.Script;
import io.bloomkit.redis.internal.wire.Timers;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/*
 * While a filter's next generation is built, each put also appends its key's hash to a journal beside
 * its shard, in the same atomic step. The builder copies the journals into the new generation. At the
 * end it seals them, which has puts wait, copies the rest, and commits.
 *
 * A guard's inserts count themselves in both generations instead. A filter's puts cannot: an upload
 * would overwrite them, and two generations could each name a winner for one key.
 */

/** The puts that the serving shards take during one build. Not thread-safe. */
final class Journals {
  /** Copying this much takes about a fifth of a second, which is as long as a put should wait. */
  private static final long SLICE_BYTES = 1 << 19;

  private static final Duration WRITERS_TURN = Duration.ofMillis(25);

  private final Shards serving;
  private final long build;

  /** For each shard, how much of its journal has been dealt with. */
  private final long[] copiedBytes;

  Journals(Shards serving, Generation build) {
    this.serving = serving;
    this.build = build.id();
    this.copiedBytes = new long[serving.generation().shards()];
    Arrays.fill(copiedBytes, LEADING_WORDS * Long.BYTES);
  }

  void open() {
    onEach("open-journal");
  }

  /** Deletes them. Shards that are still live take puts as before. */
  void close() {
    onEach("close-journal");
  }

  /** Passes on every put since {@link #open}. Later puts wait for a commit or {@link #close}. */
  void sealAndCopy(LongConsumer hashes) {
    long before = Long.MAX_VALUE;
    long behind = copy("length", SLICE_BYTES, hashes);
    while (behind > 0 && behind < before) {
      before = behind;
      behind = copy("length", SLICE_BYTES, hashes);
    }
    // If the writers are faster than the copying, they now get a turn only between two slices.
    for (long slice = SLICE_BYTES; ; slice *= behind < before ? 1 : 2) {
      before = behind == 0 ? Long.MAX_VALUE : behind;
      behind = copy("seal-journal", slice, hashes);
      if (behind == 0) {
        return;
      }
      onEach("unseal-journal");
      Timers.sleep(WRITERS_TURN);
    }
  }

  /** Copies one slice, and returns the bytes left up to the lengths that the operation gave. */
  private long copy(String operation, long sliceBytes, LongConsumer hashes) {
    List<Object> lengths = onEach(operation);
    if (lengths.contains(Shards.MISSING)) {
      throw Losses.whileBuilding(serving.name());
    }
    long room = sliceBytes;
    long behind = 0;
    List<Call> reads = new ArrayList<>();
    for (int shard = 0; shard < copiedBytes.length; shard++) {
      long length = (Long) lengths.get(shard);
      while (room > 0 && copiedBytes[shard] < length) {
        long from = copiedBytes[shard];
        long end = Math.min(length, from + WORDS_PER_CALL * Long.BYTES);
        byte[] journal = serving.name().journalKey(shard);
        reads.add(
            Shards.script(Script.SHARD, "read", build, false, journal).add(from).add(end - 1));
        room -= end - from;
        copiedBytes[shard] = end;
      }
      behind += length - copiedBytes[shard];
    }
    for (Object reply : serving.transport().send(reads)) {
      if (!(reply instanceof byte[] bytes)) {
        throw Losses.whileBuilding(serving.name());
      }
      for (LongBuffer words = ByteBuffer.wrap(bytes).asLongBuffer(); words.hasRemaining(); ) {
        hashes.accept(words.get());
      }
    }
    return behind;
  }

  private List<Object> onEach(String operation) {
    byte[] marker = Shards.marker(serving.generation().id());
    return serving.onEach(
        shard -> {
          byte[] journal = serving.name().journalKey(shard);
          return Shards.script(Script.SHARD, operation, build, false, journal, serving.key(shard))
              .add(marker);
        });
  }
}
