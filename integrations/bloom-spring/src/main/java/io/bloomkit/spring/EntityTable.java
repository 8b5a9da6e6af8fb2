package io.bloomkit.spring;

import jakarta.persistence.FlushModeType;
import java.util.List;
import java.util.function.Consumer;
import org.hibernate.ScrollMode;
import org.hibernate.ScrollableResults;
import org.hibernate.Session;
import org.hibernate.SharedSessionContract;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.MappingMetamodel;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;

/** What a guard asks of the table behind an entity. */
final class EntityTable<K> {
  private static final int FETCH_SIZE = 10_000;

  private final SessionFactoryImplementor factory;
  private final Class<?> entity;
  private final String from;
  private final boolean deletesAreExact;

  EntityTable(SessionFactoryImplementor factory, Class<?> entity) {
    if (factory.getCurrentTenantIdentifierResolver() != null
        || factory.getSessionFactoryOptions().isMultiTenancyEnabled()) {
      throw new IllegalArgumentException(
          "A scan of %s would see the rows of one tenant only. Use a TableGuard whose scan reads them all."
              .formatted(entity.getName()));
    }
    this.factory = factory;
    this.entity = entity;
    this.from = " from " + factory.getMetamodel().entity(entity).getName() + " e";
    this.deletesAreExact = deletesAreExact(factory.getMappingMetamodel());
  }

  boolean holds(Object instance) {
    return entity.isInstance(instance);
  }

  /** Has a session of its own, so it sees neither the caller's snapshot nor its open writes. */
  @SuppressWarnings("unchecked") // K is the type of the id.
  void forEachId(Consumer<K> ids) {
    try (Session session = factory.openSession()) {
      factory.getDefinedFilterNames().forEach(session::disableFilter);
      // PostgreSQL's driver streams rows only within a transaction.
      session.beginTransaction();
      try (ScrollableResults<Object> rows =
          session
              .createSelectionQuery("select id(e)" + from, Object.class)
              .setFetchSize(FETCH_SIZE)
              .scroll(ScrollMode.FORWARD_ONLY)) {
        while (rows.next()) {
          ids.accept((K) rows.get());
        }
      } finally {
        session.getTransaction().rollback();
      }
    }
  }

  /** Returns whether the session's transaction sees none of these rows. */
  @SuppressWarnings("deprecation") // Hibernate 6 lacks the successor of setFlushMode.
  boolean areGone(SharedSessionContract session, List<K> ids) {
    return session
            .createSelectionQuery("select count(*)" + from + " where id(e) in (:ids)", Long.class)
            .setParameterList("ids", ids)
            .setFlushMode(FlushModeType.COMMIT)
            .getSingleResult()
        == 0;
  }

  /**
   * Whether only one transaction can get a delete event for a row. Hibernate ensures that through
   * the row count of its own DELETE, but not if it leaves the delete to a foreign key's cascade, or
   * runs other SQL, as for a soft delete.
   */
  boolean deletesAreExact() {
    return deletesAreExact;
  }

  private boolean deletesAreExact(MappingMetamodel mappings) {
    boolean[] exact = {true};
    mappings.forEachEntityDescriptor(
        persister ->
            exact[0] &= !isRelated(persister.getMappedClass()) || hasPlainDelete(persister));
    mappings.forEachCollectionDescriptor(collection -> exact[0] &= !cascadesTo(collection));
    return exact[0];
  }

  private static boolean hasPlainDelete(EntityPersister persister) {
    return persister.getSoftDeleteMapping() == null
        && persister.getIdentifierTableMapping().getDeleteDetails().getCustomSql() == null;
  }

  private boolean cascadesTo(CollectionPersister collection) {
    return collection.isCascadeDeleteEnabled()
        && collection.isOneToMany()
        && isRelated(
            collection
                .getAttributeMapping()
                .getElementDescriptor()
                .getJavaType()
                .getJavaTypeClass());
  }

  private boolean isRelated(Class<?> other) {
    return entity.isAssignableFrom(other) || other.isAssignableFrom(entity);
  }
}
