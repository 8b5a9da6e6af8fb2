package io.bloomkit.counting.internal;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.LongStream;

/** The inserts and deletes of one transaction, and what its outcome does to the mirror. */
public final class Writes {
  private static final long[] NO_HASHES = {};

  /** A queue of this length is sent in the background, while the transaction goes on writing. */
  private static final int LONG_QUEUE = 128;

  private final KeyMirror mirror;
  private final Lookups lookups;
  private final Duration window;
  private final KeyMirror.Inserts pending;

  /** Is held while the mirror waits for a server, where a monitor would pin a virtual thread. */
  private final Lock lock = new ReentrantLock();

  /**
   * Only a filter that serves from before a delete until after its commit is sure to have counted
   * the row. The scan of a later one may have come after the row was gone.
   */
  private final long filterId;

  private final LongStream.Builder inserts = LongStream.builder();
  private final LongStream.Builder deletes = LongStream.builder();
  private LongStream.Builder queued = LongStream.builder();
  private int queuedCount;
  private CompletableFuture<?> sending = CompletableFuture.completedFuture(null);
  private boolean ended;

  public Writes(KeyMirror mirror, Lookups lookups, Duration window) {
    this.mirror = mirror;
    this.lookups = lookups;
    this.window = window;
    this.pending = mirror.newInserts(window);
    this.filterId = mirror.servingId();
  }

  public void insert(long hash) {
    queue(hash);
    sendQueued();
  }

  public void queue(long hash) {
    whileOpen(
        () -> {
          queued.add(hash);
          if (++queuedCount >= LONG_QUEUE && sending.isDone()) {
            sending.join();
            long[] hashes = takeQueued();
            sending = CompletableFuture.runAsync(() -> pending.begin(hashes), mirror.executor());
          }
        });
  }

  public void sendQueued() {
    whileOpen(this::send);
  }

  private void send() {
    sending.join();
    if (queuedCount > 0) {
      pending.begin(takeQueued());
    }
  }

  private long[] takeQueued() {
    long[] hashes = queued.build().toArray();
    LongStream.of(hashes).forEach(inserts);
    queued = LongStream.builder();
    queuedCount = 0;
    return hashes;
  }

  public void delete(long hash) {
    whileOpen(() -> deletes.add(hash));
  }

  public void commit() {
    whileOpen(() -> end(true));
  }

  /** Ends a transaction whose outcome is unknown: it may have committed, or may yet do so. */
  public void close() {
    lock.lock();
    try {
      if (!ended) {
        end(false);
      }
    } finally {
      lock.unlock();
    }
  }

  private void whileOpen(Runnable report) {
    lock.lock();
    try {
      if (ended) {
        throw new IllegalStateException(
            "This transaction has ended. Begin another for more writes.");
      }
      report.run();
    } finally {
      lock.unlock();
    }
  }

  private void end(boolean committed) {
    ended = true;
    send();
    long[] inserted = inserts.build().toArray();
    long[] deleted = deletes.build().toArray();
    if (inserted.length > 0) {
      pending.end(inserted, committed ? Duration.ZERO : window);
    }
    if (deleted.length > 0) {
      boolean canUncount = committed && filterId != KeyMirror.NO_FILTER;
      long[] gone = canUncount ? withoutRepeats(deleted, inserted) : NO_HASHES;
      mirror.noteDeletes(deleted, deleted.length - gone.length);
      if (canUncount) {
        uncount(gone);
      }
    }
  }

  private void uncount(long[] hashes) {
    KeyMirror.Removal removal = mirror.uncount(filterId, hashes);
    if (removal == KeyMirror.Removal.KEY_WAS_ABSENT) {
      lookups.bypassed();
    } else if (removal == KeyMirror.Removal.SKIPPED) {
      mirror.noteDeletes(NO_HASHES, hashes.length);
    }
  }

  /**
   * A transaction can delete a key once, and once more for each time that it inserted the key.
   * Further reports, as from a statement that was retried, would take the counts of other keys.
   */
  private static long[] withoutRepeats(long[] deleted, long[] inserted) {
    Arrays.sort(deleted);
    Arrays.sort(inserted);
    long[] kept = new long[deleted.length];
    int length = 0;
    int insert = 0;
    for (int i = 0; i < deleted.length; i++) {
      while (insert < inserted.length && inserted[insert] < deleted[i]) {
        insert++;
      }
      if (i == 0 || deleted[i] != deleted[i - 1]) {
        kept[length++] = deleted[i];
      } else if (insert < inserted.length && inserted[insert] == deleted[i]) {
        kept[length++] = inserted[insert++];
      }
    }
    return Arrays.copyOf(kept, length);
  }
}
