package io.bloomkit.spring;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.GuardTransaction;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What one Spring transaction has inserted through one guard. Only that thread uses it. */
final class AmbientWrites<K> implements TransactionSynchronization {
  final GuardTransaction<K> handle;
  private final CacheGuard<K> guard;
  private boolean completing;

  private AmbientWrites(CacheGuard<K> guard) {
    this.guard = guard;
    this.handle = guard.begin();
  }

  /** Returns the writes that this thread's transaction has made so far, if any. */
  @SuppressWarnings("unchecked") // Only this class binds a resource to a guard.
  private static <K> @Nullable AmbientWrites<K> current(CacheGuard<K> guard) {
    return (AmbientWrites<K>) TransactionSynchronizationManager.getResource(guard);
  }

  /** Returns the writes of this thread's transaction, or null if there is none. */
  static <K> @Nullable AmbientWrites<K> join(CacheGuard<K> guard) {
    if (!TransactionSynchronizationManager.isActualTransactionActive()
        || !TransactionSynchronizationManager.isSynchronizationActive()) {
      return null;
    }
    AmbientWrites<K> writes = current(guard);
    if (writes == null) {
      writes = new AmbientWrites<>(guard);
      TransactionSynchronizationManager.registerSynchronization(writes);
      TransactionSynchronizationManager.bindResource(guard, writes);
    }
    return writes;
  }

  @Override
  public void suspend() {
    unbind();
  }

  @Override
  public void resume() {
    if (!completing) {
      TransactionSynchronizationManager.bindResource(guard, this);
    }
  }

  /**
   * Callbacks that run after the commit still seem to be in the transaction. Unbinding now gives
   * their writes another instance, which never gets this call and so takes nothing as committed.
   */
  @Override
  public void beforeCompletion() {
    completing = true;
    unbind();
  }

  @Override
  public void afterCompletion(int status) {
    unbind();
    try (handle) {
      // Spring also reports a commit that threw as a rollback, and that may have taken effect.
      if (completing && status == STATUS_COMMITTED) {
        handle.committed();
      }
    }
  }

  private void unbind() {
    if (current(guard) == this) {
      TransactionSynchronizationManager.unbindResource(guard);
    }
  }
}
