package io.bloomkit.counting.internal;

import io.bloomkit.counting.CacheGuard.State;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;

/** The inserts and deletes of one transaction, and what its outcome does to the mirror. */
public final class Writes {
  private final KeyMirror mirror;
  private final Duration window;

  /**
   * Only a filter that serves from before a delete until after its commit is sure to have counted
   * the row. The scan of a later one may have come after the row was gone.
   */
  private final long filterId;

  private final LongStream.Builder inserts = LongStream.builder();
  private final LongStream.Builder deletes = LongStream.builder();
  private boolean ended;

  public Writes(KeyMirror mirror, Duration window) {
    this.mirror = mirror;
    this.window = window;
    this.filterId = mirror.servingId();
  }

  public synchronized void insert(long hash) {
    checkOpen();
    try {
      mirror.beginInsert(hash, window);
    } catch (RuntimeException | Error e) {
      // The caller may write the row all the same.
      mirror.endInserts(new long[] {hash}, window);
      throw e;
    }
    inserts.add(hash);
  }

  public synchronized void delete(long hash) {
    checkOpen();
    deletes.add(hash);
  }

  public synchronized void commit() {
    checkOpen();
    ended = true;
    long[] inserted = inserts.build().toArray();
    long[] deleted = deletes.build().toArray();
    endInserts(inserted, Duration.ZERO);
    if (deleted.length > 0) {
      addStale(deleted.length - uncount(withoutRepeats(deleted, inserted)));
    }
  }

  /** Ends a transaction whose outcome is unknown: it may have committed, or may yet do so. */
  public synchronized void close() {
    if (!ended) {
      ended = true;
      endInserts(inserts.build().toArray(), window);
      addStale(deletes.build().count());
    }
  }

  /** Returns how many of the hashes are sure to be uncounted. */
  private int uncount(long[] hashes) {
    if (filterId == KeyMirror.NO_FILTER) {
      return 0;
    }
    KeyMirror.Removal removal = mirror.uncount(filterId, hashes);
    if (removal == KeyMirror.Removal.KEY_WAS_ABSENT) {
      mirror.suspend(State.BYPASSED);
      Rebuilder.LOG.log(
          System.Logger.Level.WARNING,
          "A row was deleted that its cache guard had not heard of, so some writer bypasses the"
              + " guard. Look-ups pass through until the next rebuild.");
    }
    return removal == KeyMirror.Removal.DONE ? hashes.length : 0;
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

  private void endInserts(long[] hashes, Duration stayPending) {
    if (hashes.length > 0) {
      mirror.endInserts(hashes, stayPending);
    }
  }

  private void addStale(long keys) {
    if (keys > 0) {
      mirror.addStale(keys);
    }
  }

  private void checkOpen() {
    if (ended) {
      throw new IllegalStateException("This transaction has ended. Begin another for more writes.");
    }
  }
}
