package io.bloomkit.spring;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.GuardTransaction;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hibernate.SessionEventListener;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/*
 * Writes are tied to the transaction of the session that made them, not to the thread's. That is
 * the right one under REQUIRES_NEW, with several databases, and for an EntityManager that the
 * application opened itself.
 *
 * A delete event does not prove that the row is gone: JPA knows nothing of savepoints, and another
 * listener may veto a delete. So just before the commit, the transaction is asked.
 */

/** Passes the inserts and deletes of one entity on to its guard. Thread-safe. */
final class EntityWrites<K> {
  /** Below the limits that databases set for an IN list. */
  private static final int IDS_PER_QUERY = 500;

  private final CacheGuard<K> guard;
  private final EntityTable<K> table;
  private final Map<SharedSessionContractImplementor, SessionWrites> sessions =
      new ConcurrentHashMap<>();

  EntityWrites(CacheGuard<K> guard, EntityTable<K> table) {
    this.guard = guard;
    this.table = table;
  }

  boolean follows(Object entity) {
    return table.holds(entity);
  }

  void inserted(@Nullable SharedSessionContractImplementor session, Object id) {
    if (session != null && session.isTransactionInProgress()) {
      writesOf(session).join().inserted(key(id));
    } else {
      guard.insert(key(id), () -> true);
    }
  }

  void deleted(@Nullable SharedSessionContractImplementor session, Object id) {
    if (session != null && session.isTransactionInProgress() && table.deletesAreExact()) {
      SessionWrites writes = writesOf(session);
      writes.join();
      writes.deleted.add(key(id));
    } else {
      markStale(key(id));
    }
  }

  private void markStale(K key) {
    guard.delete(key, () -> true);
  }

  @SuppressWarnings("unchecked") // K is the type of the id.
  private K key(Object id) {
    return (K) id;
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
    private final List<K> deleted = new ArrayList<>();
    private @Nullable GuardTransaction<K> handle;

    SessionWrites(SharedSessionContractImplementor session) {
      this.session = session;
    }

    GuardTransaction<K> join() {
      if (handle == null) {
        session
            .getTransactionCoordinator()
            .getLocalSynchronizations()
            .registerSynchronization(this);
        handle = guard.begin();
      }
      return handle;
    }

    /** A query that fails must fail the commit: PostgreSQL would roll back without a word. */
    @Override
    public void beforeCompletion() {
      for (int from = 0; handle != null && from < deleted.size(); from += IDS_PER_QUERY) {
        List<K> ids = deleted.subList(from, Math.min(deleted.size(), from + IDS_PER_QUERY));
        ids.forEach(table.areGone(session, ids) ? handle::deleted : EntityWrites.this::markStale);
      }
      deleted.clear();
    }

    @Override
    public void afterCompletion(int status) {
      try (GuardTransaction<K> ending = handle) {
        handle = null;
        if (ending != null && status == Status.STATUS_COMMITTED) {
          // These were flushed by a later callback, too late to be checked.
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
