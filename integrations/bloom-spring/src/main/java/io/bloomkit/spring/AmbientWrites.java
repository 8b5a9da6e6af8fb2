package io.bloomkit.spring;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.GuardTransaction;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** What one Spring transaction has written through one guard. Only that thread uses it. */
final class AmbientWrites<K> implements TransactionSynchronization {
  /** Before 6.2, Spring does not say when it rolls back to a savepoint. */
  private static final boolean SEES_SAVEPOINTS =
      ClassUtils.hasMethod(TransactionSynchronization.class, "savepointRollback", Object.class);

  final GuardTransaction<K> handle;
  private final CacheGuard<K> guard;
  private final List<K> deleted = new ArrayList<>();
  private final IdentityHashMap<Object, Integer> deletedBeforeSavepoint = new IdentityHashMap<>();
  private boolean completing;

  private AmbientWrites(CacheGuard<K> guard) {
    this.guard = guard;
    this.handle = guard.begin();
  }

  /** Returns the writes of this thread's transaction, or null if there is none. */
  static <K> @Nullable AmbientWrites<K> join(CacheGuard<K> guard) {
    if (!TransactionSynchronizationManager.isActualTransactionActive()
        || !TransactionSynchronizationManager.isSynchronizationActive()) {
      return null;
    }
    @SuppressWarnings("unchecked") // Only this class binds a resource to a guard.
    AmbientWrites<K> writes =
        (AmbientWrites<K>) TransactionSynchronizationManager.getResource(guard);
    if (writes == null) {
      writes = new AmbientWrites<>(guard);
      TransactionSynchronizationManager.registerSynchronization(writes);
      TransactionSynchronizationManager.bindResource(guard, writes);
    }
    return writes;
  }

  void deleted(K key) {
    deleted.add(key);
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

  @Override
  public void savepoint(Object savepoint) {
    deletedBeforeSavepoint.put(savepoint, deleted.size());
  }

  @Override
  public void savepointRollback(Object savepoint) {
    // A savepoint that is not known was set before this transaction's first guarded write.
    int kept = Math.min(deletedBeforeSavepoint.getOrDefault(savepoint, 0), deleted.size());
    deleted.subList(kept, deleted.size()).clear();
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
      if (completing && status == STATUS_COMMITTED && SEES_SAVEPOINTS) {
        deleted.forEach(handle::deleted);
        handle.committed();
      } else {
        // Spring also reports a commit that threw as a rollback, and that may have taken effect.
        deleted.forEach(key -> guard.delete(key, () -> true));
      }
    }
  }

  private void unbind() {
    if (TransactionSynchronizationManager.getResource(guard) == this) {
      TransactionSynchronizationManager.unbindResource(guard);
    }
  }
}
