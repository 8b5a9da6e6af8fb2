package io.bloomkit.spring;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.GuardTransaction;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.hibernate.SessionEventListener;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.resource.transaction.spi.TransactionCoordinator;
import org.jspecify.annotations.Nullable;

/*
 * Writes are tied to the transaction of the session that made them, not to the thread's. That is
 * the right one under REQUIRES_NEW, with several databases, and for an EntityManager that the
 * application opened itself.
 *
 * A delete event does not prove that the row is gone: JPA knows nothing of savepoints, and another
 * listener may veto a delete. So just before the commit, the transaction is asked.
 */
/** Passes the writes of one column on to its guard. Thread-safe. */
final class EntityWrites<K> {
  /** Below the limits that databases set for an IN list. */
  private static final int KEYS_PER_QUERY = 500;

  private final CacheGuard<K> guard;
  private final EntityColumn<K> column;
  private final Supplier<@Nullable Object> threadsSession;
  private final Map<Object, SessionWrites> sessions = new ConcurrentHashMap<>();

  EntityWrites(
      CacheGuard<K> guard, EntityColumn<K> column, Supplier<@Nullable Object> threadsSession) {
    this.guard = guard;
    this.column = column;
    this.threadsSession = threadsSession;
  }

  void follow(HibernateEvents.Write write) {
    if (!column.entity.isInstance(write.entity())) {
      return;
    }
    K before = column.keyOf(write.persister(), write.id(), write.before());
    K after = column.keyOf(write.persister(), write.id(), write.after());
    boolean changed = !Objects.deepEquals(before, after);
    SharedSessionContractImplementor session = write.session();
    session = session != null && session.isTransactionInProgress() ? session : null;
    if (after != null && (changed || column.keysAreUnsure())) {
      if (session != null) {
        writesOf(session).inserted(after);
      } else {
        guard.insert(after, () -> true);
      }
    }
    if (before != null && changed) {
      if (session != null) {
        writesOf(session).deleted(before);
      } else {
        markStale(before);
      }
    }
  }

  /** Whether this session's transaction has inserted keys that the guard is yet to hear of. */
  boolean hasQueued(Object session) {
    SessionWrites writes = sessions.get(session);
    return writes != null && writes.queueing;
  }

  private void markStale(K key) {
    guard.delete(key, () -> true);
  }

  private SessionWrites writesOf(SharedSessionContractImplementor session) {
    return sessions.computeIfAbsent(
        session,
        unused -> {
          SessionWrites writes = new SessionWrites(session);
          session.getEventListenerManager().addListener(writes);
          return writes;
        });
  }

  /** Follows one session's transactions, one after the other, until the session is closed. */
  private final class SessionWrites implements Synchronization, SessionEventListener {
    private final SharedSessionContractImplementor session;
    private final TransactionCoordinator coordinator;

    /** Under JTA, the session may be closed or flush again while the commit is being prepared. */
    private final boolean seesCommitComing;

    private final List<K> deleted = new ArrayList<>();
    private @Nullable GuardTransaction<K> handle;
    private boolean queueing;

    SessionWrites(SharedSessionContractImplementor session) {
      this.session = session;
      this.coordinator = session.getTransactionCoordinator();
      this.seesCommitComing = !coordinator.getTransactionCoordinatorBuilder().isJta();
    }

    private GuardTransaction<K> join() {
      if (handle == null) {
        coordinator.getLocalSynchronizations().registerSynchronization(this);
        handle = guard.begin();
        // Only the look-ups of the thread's own session know to make up for a queue.
        queueing = seesCommitComing && session.equals(threadsSession.get());
      }
      return handle;
    }

    void inserted(K key) {
      GuardTransaction<K> writes = join();
      writes.queueInsert(key);
      if (!queueing) {
        writes.sendQueued();
      }
    }

    void deleted(K key) {
      join();
      deleted.add(key);
    }

    /** A query that fails must fail the commit: PostgreSQL would roll back without a word. */
    @Override
    public void beforeCompletion() {
      queueing = false;
      if (handle == null) {
        return;
      }
      handle.sendQueued();
      if (seesCommitComing && !column.deletesAreUnsure()) {
        for (int from = 0; from < deleted.size(); from += KEYS_PER_QUERY) {
          List<K> keys = deleted.subList(from, Math.min(deleted.size(), from + KEYS_PER_QUERY));
          keys.forEach(
              column.areGone(session, keys) ? handle::deleted : EntityWrites.this::markStale);
        }
        deleted.clear();
      }
    }

    @Override
    public void afterCompletion(int status) {
      try (GuardTransaction<K> ending = handle) {
        handle = null;
        queueing = false;
        if (ending != null && status == Status.STATUS_COMMITTED) {
          deleted.forEach(EntityWrites.this::markStale);
          ending.committed();
        }
      } finally {
        deleted.clear();
      }
    }

    @Override
    public void end() {
      sessions.remove(session);
      afterCompletion(Status.STATUS_UNKNOWN);
    }
  }
}
