package io.bloomkit.redis.internal.store;

import static io.bloomkit.redis.internal.store.Shards.LEADING_WORDS;
import static io.bloomkit.redis.internal.store.Shards.WORDS_PER_CALL;

import io.bloomkit.redis.internal.wire.Call;
import io.bloomkit.redis.internal.wire.Script;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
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
  private static final int CALLS_PER_PIPELINE = 128;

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
    // Catching up first keeps that wait short.
    long before = Long.MAX_VALUE;
    long copied = copy("length", hashes);
    while (copied > KeyBatch.CAPACITY && copied < before / 2) {
      before = copied;
      copied = copy("length", hashes);
    }
    copy("seal-journal", hashes);
  }

  /** Copies up to the lengths that the operation gives, and returns the number of hashes. */
  private long copy(String operation, LongConsumer hashes) {
    List<Object> lengths = onEach(operation);
    if (lengths.contains(Shards.MISSING)) {
      throw Losses.whileBuilding(serving.name());
    }
    long bytes = 0;
    List<Call> reads = new ArrayList<>();
    for (int shard = 0; shard < copiedBytes.length; shard++) {
      long length = (Long) lengths.get(shard);
      for (long from = copiedBytes[shard]; from < length; from += WORDS_PER_CALL * Long.BYTES) {
        long end = Math.min(length, from + WORDS_PER_CALL * Long.BYTES);
        byte[] journal = serving.name().journalKey(shard);
        reads.add(
            Shards.script(Script.SHARD, "read", build, false, journal).add(from).add(end - 1));
        if (reads.size() == CALLS_PER_PIPELINE) {
          read(reads, hashes);
        }
      }
      bytes += length - copiedBytes[shard];
      copiedBytes[shard] = length;
    }
    read(reads, hashes);
    return bytes / Long.BYTES;
  }

  private void read(List<Call> reads, LongConsumer hashes) {
    for (Object reply : serving.transport().send(reads)) {
      if (!(reply instanceof byte[] bytes)) {
        throw Losses.whileBuilding(serving.name());
      }
      for (LongBuffer words = ByteBuffer.wrap(bytes).asLongBuffer(); words.hasRemaining(); ) {
        hashes.accept(words.get());
      }
    }
    reads.clear();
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
