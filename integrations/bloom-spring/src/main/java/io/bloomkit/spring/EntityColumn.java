package io.bloomkit.spring;

import jakarta.persistence.EntityTransaction;
import jakarta.persistence.FlushModeType;
import java.sql.Connection;
import java.sql.SQLException;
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
import org.jspecify.annotations.Nullable;

/** The id or one attribute of an entity, and what a guard asks of the table behind it. */
final class EntityColumn<K> {
  private static final int FETCH_SIZE = 10_000;

  final Class<?> entity;
  final Class<?> keyType;

  /** Null for the id. */
  private final @Nullable String attribute;

  private final SessionFactoryImplementor factory;
  private final String from;
  private final String path;

  /** Whether a row may have a key in the database that Hibernate does not expect or cannot see. */
  private boolean keysAreUnsure;

  private boolean deletesAreUnsure;

  /** Takes null, or the id's own name, for the id. */
  EntityColumn(SessionFactoryImplementor factory, Class<?> entity, @Nullable String name) {
    if (factory.getCurrentTenantIdentifierResolver() != null
        || factory.getSessionFactoryOptions().isMultiTenancyEnabled()) {
      throw new IllegalArgumentException(
          "A scan of %s would see the rows of one tenant only. Use a TableGuard whose scan reads them all."
              .formatted(entity.getName()));
    }
    this.factory = factory;
    this.entity = entity;
    this.from = " from " + factory.getMetamodel().entity(entity).getName() + " e";
    MappingMetamodel mappings = factory.getMappingMetamodel();
    EntityPersister persister = mappings.getEntityDescriptor(entity);
    this.attribute =
        name == null || name.equals(persister.getIdentifierPropertyName()) ? null : name;
    if (attribute != null && indexIn(persister) < 0) {
      throw new IllegalArgumentException(
          "%s has no attribute %s.".formatted(entity.getSimpleName(), attribute));
    }
    this.path = attribute == null ? "id(e)" : "e." + attribute;
    this.keyType =
        attribute == null
            ? persister.getIdentifierType().getReturnedClass()
            : persister.getPropertyTypes()[indexIn(persister)].getReturnedClass();
    mappings.forEachEntityDescriptor(this::noteDoubts);
    mappings.forEachCollectionDescriptor(collection -> deletesAreUnsure |= cascadesTo(collection));
  }

  /** As in {@code com.example.Account.username}. */
  String name() {
    return entity.getName() + "." + (attribute == null ? "id" : attribute);
  }

  /** Returns a row's key, or null if there is no row or key, or Hibernate has not loaded it. */
  @SuppressWarnings("unchecked") // K is the key type.
  @Nullable K keyOf(EntityPersister persister, Object id, @Nullable Object @Nullable [] values) {
    if (values == null) {
      return null;
    }
    Object key = attribute == null ? id : values.length == 0 ? null : values[indexIn(persister)];
    return keyType.isInstance(key) ? (K) key : null;
  }

  private int indexIn(EntityPersister persister) {
    return List.of(persister.getPropertyNames()).indexOf(attribute);
  }

  /** Has a session of its own, so it sees neither the caller's snapshot nor its open writes. */
  @SuppressWarnings({"unchecked", "try"}) // K is the key type.
  void forEachKey(Consumer<K> keys) throws Exception {
    try (Session session = factory.openSession()) {
      factory.getDefinedFilterNames().forEach(session::disableFilter);
      // PostgreSQL's driver streams rows only within a transaction.
      EntityTransaction transaction = session.beginTransaction();
      try (AutoCloseable rollback = transaction::rollback;
          ScrollableResults<Object> rows =
              session
                  .createSelectionQuery(
                      "select " + path + from + " where " + path + " is not null", Object.class)
                  .setFetchSize(session.doReturningWork(EntityColumn::fetchSize))
                  .scroll(ScrollMode.FORWARD_ONLY)) {
        while (rows.next()) {
          keys.accept((K) rows.get());
        }
      }
    }
  }

  /** MySQL's own driver reads the whole result into memory for any other size. */
  private static int fetchSize(Connection connection) throws SQLException {
    boolean mysql = connection.getMetaData().getDriverName().startsWith("MySQL");
    return mysql ? Integer.MIN_VALUE : FETCH_SIZE;
  }

  /** Returns whether the session's transaction sees no row with one of these keys. */
  @SuppressWarnings("deprecation") // Hibernate 6 lacks the successor of setFlushMode.
  boolean areGone(SharedSessionContract session, List<K> keys) {
    return session
            .createSelectionQuery(
                "select count(*)" + from + " where " + path + " in (:keys)", Long.class)
            .setParameterList("keys", keys)
            .setFlushMode(FlushModeType.COMMIT)
            .getSingleResult()
        == 0;
  }

  /**
   * Whether an update that seems to leave the key alone may bring it back. It may restore a row
   * that an {@code @SQLRestriction} hides or, without a version, undo another transaction's rename.
   */
  boolean keysAreUnsure() {
    return keysAreUnsure;
  }

  /**
   * Whether two transactions may hear that they have removed one key. The row count of Hibernate's
   * own statement rules that out, but not if it leaves a delete to a foreign key's cascade, or runs
   * other SQL, as for a soft delete.
   */
  boolean deletesAreUnsure() {
    return deletesAreUnsure || keysAreUnsure;
  }

  private void noteDoubts(EntityPersister persister) {
    if (isRelated(persister.getMappedClass())) {
      int index = attribute == null ? -1 : indexIn(persister);
      keysAreUnsure |=
          persister.hasWhereRestrictions()
              || (index >= 0
                  && !(persister.isVersioned() && persister.getPropertyVersionability()[index]));
      deletesAreUnsure |=
          persister.getSoftDeleteMapping() != null
              || persister.getIdentifierTableMapping().getDeleteDetails().getCustomSql() != null;
    }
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
