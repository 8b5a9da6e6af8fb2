package io.bloomkit.spring;

import io.bloomkit.counting.CacheGuard;
import jakarta.persistence.EntityManagerFactory;
import org.hibernate.Session;
import org.hibernate.engine.spi.SessionFactoryImplementor;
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
 * <p><b>Bulk and native statements raise no events.</b> Run those that insert through {@link
 * #bulkWrite(Runnable)}, or report their keys with {@link #inserted}.
 *
 * @param <K> the type of the entity's id
 */
public class EntityGuard<K> extends SpringGuard<K> {
  private final EntityManagerFactory factory;

  EntityGuard(CacheGuard<K> guard, EntityManagerFactory factory, EntityTable<K> table) {
    super(guard, table::forEachId);
    this.factory = factory;
  }

  /**
   * Has a guard follow an entity and its subclasses, for as long as the factory lives. Call it at
   * start-up, before anything writes the entity.
   *
   * @param guard a local or shared guard that has not been started
   * @throws IllegalArgumentException if the class is no entity, or the factory has several tenants
   */
  public static <K> EntityGuard<K> of(
      CacheGuard<K> guard, EntityManagerFactory factory, Class<?> entity) {
    SessionFactoryImplementor hibernate = factory.unwrap(SessionFactoryImplementor.class);
    EntityTable<K> table = new EntityTable<>(hibernate, entity);
    EntityGuard<K> result = new EntityGuard<>(guard, factory, table);
    HibernateEvents.of(hibernate).add(new EntityWrites<>(guard, table));
    return result;
  }

  /** Hibernate delays inserts until a flush, but finds the entities that are waiting for one. */
  @Override
  boolean mayHaveUnreportedRows() {
    return TransactionSynchronizationManager.isActualTransactionActive()
        && !TransactionSynchronizationManager.isCurrentTransactionReadOnly()
        && TransactionSynchronizationManager.getResource(factory)
            instanceof EntityManagerHolder holder
        && holder.getEntityManager().unwrap(Session.class).getStatistics().getEntityCount() > 0;
  }
}
