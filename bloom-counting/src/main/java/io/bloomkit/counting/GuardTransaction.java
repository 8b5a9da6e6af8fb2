package io.bloomkit.counting;

import io.bloomkit.counting.internal.KeyMirror;
import io.bloomkit.counting.internal.Writes;
import java.util.function.ToLongFunction;

/**
 * Tells a {@link CacheGuard} what one transaction of the store writes, and that it has committed.
 * Open it before the transaction's first write.
 *
 * <pre>{@code
 * try (GuardTransaction<Long> writes = guard.begin()) {
 *   writes.inserted(insertRow());
 *   if (deleteRow(id) > 0) {
 *     writes.deleted(id);
 *   }
 *   connection.commit();
 *   writes.committed();
 * }
 * }</pre>
 *
 * <p>Every method is thread-safe. Once it is committed or closed, all but {@link #close} throw
 * {@link IllegalStateException}.
 *
 * @param <K> the type of the keys
 */
public final class GuardTransaction<K> implements AutoCloseable {
  private final ToLongFunction<K> hasher;
  private final Writes writes;

  GuardTransaction(ToLongFunction<K> hasher, Writes writes) {
    this.hasher = hasher;
    this.writes = writes;
  }

  /**
   * Counts the key of an insert or an upsert. Call it before the commit, and before or after the
   * statement.
   */
  public void inserted(K key) {
    writes.insert(hasher.applyAsLong(key));
  }

  /**
   * As {@link #inserted}, but the key may not be counted before the next {@link #sendQueued}, which
   * must come before the commit. Only that call waits for a shared guard's Redis.
   */
  public void queueInsert(K key) {
    writes.queue(hasher.applyAsLong(key));
  }

  /** Counts the keys of {@link #queueInsert}. */
  public void sendQueued() {
    writes.sendQueued();
  }

  /**
   * Reports a statement that may insert rows whose keys you do not have, such as {@code INSERT …
   * SELECT}. Call it before the commit. Look-ups then pass through until the first rebuild after
   * {@link #committed}, or after the commit window if the commit is never reported.
   */
  public void insertedUnknownKeys() {
    writes.insert(KeyMirror.UNKNOWN_KEYS);
  }

  /**
   * Reports a row that this transaction has really deleted, as the statement's row count shows. Do
   * not report a delete that a rollback to a savepoint undoes. If you cannot be sure, use {@link
   * CacheGuard#delete}.
   */
  public void deleted(K key) {
    writes.delete(hasher.applyAsLong(key));
  }

  /** Reports that the store has committed, and uncounts the deleted keys. */
  public void committed() {
    writes.commit();
  }

  /** Ends the transaction. Unless it was reported as committed, no key is uncounted. */
  @Override
  public void close() {
    writes.close();
  }
}
