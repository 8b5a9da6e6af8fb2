package io.bloomkit.counting.internal;

import io.bloomkit.counting.CacheGuard.State;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a rebuild in batches. Each thread of a scan fills a buffer of its own without a lock. A
 * scan waits for its threads before it returns, which makes their buffers safe to read then.
 */
final class FilterLoader {
  private static final int BATCH = 4096;

  private final KeyMirror mirror;
  private final KeyMirror.Rebuild rebuild;
  private final Thread owner = Thread.currentThread();
  private final Buffer ownersBuffer = new Buffer();
  private final Map<Thread, Buffer> otherBuffers = new ConcurrentHashMap<>();
  private final LongAdder scanned = new LongAdder();
  private long pendingKeys;
  private boolean bulkWritePending;
  private volatile @Nullable Throwable lostBatch;
  private volatile boolean finished;

  FilterLoader(KeyMirror mirror, KeyMirror.Rebuild rebuild) {
    this.mirror = mirror;
    this.rebuild = rebuild;
  }

  /** Counts the pending inserts. Returns false if the keys of one are unknown. */
  boolean addPending() {
    rebuild.forEachPending(
        (hash, count) -> {
          bulkWritePending |= hash == KeyMirror.UNKNOWN_KEYS;
          pendingKeys++;
          for (int i = 0; i < count; i++) {
            ownersBuffer.add(hash);
          }
        });
    ownersBuffer.flush();
    scanned.reset();
    return !bulkWritePending;
  }

  /** Counts a scanned row. */
  void add(long hash) {
    if (finished) {
      mirror.suspend(State.NO_FILTER);
      throw new IllegalStateException(
          "The scan returned before it had passed on every key, so its filter was discarded."
              + " Rebuild with a scan that waits for its work.");
    }
    Thread thread = Thread.currentThread();
    (thread == owner ? ownersBuffer : bufferOf(thread)).add(hash);
  }

  private Buffer bufferOf(Thread thread) {
    Buffer buffer = otherBuffers.get(thread);
    return buffer != null ? buffer : otherBuffers.computeIfAbsent(thread, unused -> new Buffer());
  }

  /** Is called when the scan has returned, and throws unless every key has reached the filter. */
  void finish() {
    finished = true;
    ownersBuffer.flush();
    otherBuffers.values().forEach(Buffer::flush);
    // A scan may have swallowed the error, or met it on another thread.
    if (lostBatch != null) {
      throw new IllegalStateException(
          "The guard was not rebuilt, because some keys did not reach the new filter.", lostBatch);
    }
  }

  long scannedRows() {
    return scanned.sum();
  }

  long pendingKeys() {
    return pendingKeys;
  }

  private final class Buffer {
    // Starts small, because a scan may use a thread for each row.
    private long[] hashes = new long[4];
    private int length;

    void add(long hash) {
      if (length == BATCH) {
        flush();
      } else if (length == hashes.length) {
        hashes = Arrays.copyOf(hashes, 2 * length);
      }
      hashes[length++] = hash;
    }

    void flush() {
      int count = length;
      length = 0;
      try {
        if (count > 0) {
          rebuild.add(hashes, count);
          scanned.add(count);
        }
      } catch (RuntimeException | Error e) {
        lostBatch = e;
        throw e;
      }
    }
  }
}
