package io.bloomkit.spring;

import io.bloomkit.counting.CacheGuard;
import jakarta.persistence.EntityManagerFactory;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SessionImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Guards the ids of a JPA entity. It follows Hibernate's insert and delete events, so generated
 * ids, cascades and {@code deleteById} need no further code.
 *
 * <pre>{@code
 * EntityGuard<Long> guard =
 *     EntityGuard.of(CacheGuard.create(Funnels.longFunnel(), 100_000, 0.01), factory, Product.class);
 * Optional<Product> product = guard.find(id, repository::findById);
 * }</pre>
 *
 * <p>With Spring Data and Spring Boot, {@link Guarded} does the same with less code. Bulk and
 * native statements raise no events, so run those that insert through {@link #bulkWrite(Runnable)}.
 *
 * @param <K> the type of the entity's id
 */
public class EntityGuard<K> extends SpringGuard<K> {
  private final EntityManagerFactory factory;
  private final EntityWrites<K> writes;

  EntityGuard(CacheGuard<K> guard, EntityManagerFactory factory, EntityColumn<K> column) {
    super(guard, column::forEachKey);
    this.factory = factory;
    this.writes = new EntityWrites<>(guard, column, () -> threadsSession(factory));
    HibernateEvents.of(factory.unwrap(SessionFactoryImplementor.class)).add(writes);
  }

  /**
   * Has a guard follow an entity and its subclasses, for as long as the factory lives. Call it at
   * start-up, before anything writes the entity.
   *
   * @param guard a local or shared guard that has not been started
   * @throws IllegalArgumentException if the class is no entity, the guard's funnel is for another
   *     type than the id's, or the factory has several tenants
   */
  public static <K> EntityGuard<K> of(
      CacheGuard<K> guard, EntityManagerFactory factory, Class<?> entity) {
    EntityColumn<K> ids =
        new EntityColumn<>(factory.unwrap(SessionFactoryImplementor.class), entity, null);
    checkKeyType(guard, ids);
    return new EntityGuard<>(guard, factory, ids);
  }

  /** A funnel's type is erased, so it shows only in what the funnel does with a blank key. */
  @SuppressWarnings("unchecked")
  private static <K> void checkKeyType(CacheGuard<K> guard, EntityColumn<K> ids) {
    try {
      guard.delete((K) new SpringObjenesis().newInstance(ids.keyType), () -> false);
    } catch (ClassCastException e) {
      throw new IllegalArgumentException(
          "The id of %s is a %s, but the guard's funnel is for another type."
              .formatted(ids.entity.getName(), ids.keyType.getName()),
          e);
    } catch (RuntimeException | InstantiationError e) {
      // The key has no values, so a funnel of the right type may refuse it too.
    }
  }

  /** Hibernate delays inserts until a flush, but finds the entities that are waiting for one. */
  @Override
  boolean mayHaveUnreportedRows() {
    SessionImplementor session = threadsSession(factory);
    return session != null
        && (writes.hasQueued(session)
            || (!TransactionSynchronizationManager.isCurrentTransactionReadOnly()
                && session.getStatistics().getEntityCount() > 0));
  }

  private static @Nullable SessionImplementor threadsSession(EntityManagerFactory factory) {
    return TransactionSynchronizationManager.isActualTransactionActive()
            && TransactionSynchronizationManager.getResource(factory)
                instanceof EntityManagerHolder holder
        ? holder.getEntityManager().unwrap(SessionImplementor.class)
        : null;
  }
}
