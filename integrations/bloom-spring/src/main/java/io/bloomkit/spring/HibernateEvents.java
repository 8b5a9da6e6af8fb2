package io.bloomkit.spring;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.AbstractEvent;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.PostDeleteEvent;
import org.hibernate.event.spi.PostDeleteEventListener;
import org.hibernate.event.spi.PostInsertEvent;
import org.hibernate.event.spi.PostInsertEventListener;
import org.hibernate.event.spi.PostUpdateEvent;
import org.hibernate.event.spi.PostUpdateEventListener;
import org.hibernate.event.spi.PostUpsertEvent;
import org.hibernate.event.spi.PostUpsertEventListener;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Listens for all guards of a factory, because Hibernate takes one listener of each class. */
final class HibernateEvents
    implements PostInsertEventListener,
        PostUpsertEventListener,
        PostUpdateEventListener,
        PostDeleteEventListener {
  /**
   * One row's insert, update or delete.
   *
   * @param session null for a stateless session of Hibernate 6
   * @param before the attributes' values: null if there was no row, and empty if they are unknown
   * @param after null if the row is gone
   */
  @SuppressWarnings("ArrayRecordComponent") // Writes are never compared.
  record Write(
      @Nullable SharedSessionContractImplementor session,
      EntityPersister persister,
      Object entity,
      Object id,
      @Nullable Object @Nullable [] before,
      @Nullable Object @Nullable [] after) {}

  /** Its return type differs between Hibernate 6 and 7, so a direct call links with only one. */
  private static final Method GET_SESSION = ClassUtils.getMethod(AbstractEvent.class, "getSession");

  private final List<EntityWrites<?>> followers = new CopyOnWriteArrayList<>();

  private HibernateEvents() {}

  /** Returns the factory's listener, and registers it if it is the first. */
  static synchronized HibernateEvents of(SessionFactoryImplementor factory) {
    EventListenerRegistry registry = factory.getEventEngine().getListenerRegistry();
    List<PostInsertEventListener> registered = new ArrayList<>();
    registry
        .getEventListenerGroup(EventType.POST_INSERT)
        .fireEventOnEachListener(registered, (listener, list) -> list.add(listener));
    for (PostInsertEventListener listener : registered) {
      if (listener instanceof HibernateEvents events) {
        return events;
      }
    }
    HibernateEvents events = new HibernateEvents();
    // First in line, so that a row is counted even if an entity's own callback throws or looks it
    // up.
    registry.getEventListenerGroup(EventType.POST_INSERT).prependListener(events);
    registry.getEventListenerGroup(EventType.POST_UPSERT).prependListener(events);
    registry.getEventListenerGroup(EventType.POST_UPDATE).prependListener(events);
    registry.getEventListenerGroup(EventType.POST_DELETE).prependListener(events);
    return events;
  }

  void add(EntityWrites<?> follower) {
    followers.add(follower);
  }

  @Override
  public void onPostInsert(PostInsertEvent e) {
    tell(new Write(sessionOf(e), e.getPersister(), e.getEntity(), e.getId(), null, e.getState()));
  }

  @Override
  public void onPostUpsert(PostUpsertEvent e) {
    tell(new Write(sessionOf(e), e.getPersister(), e.getEntity(), e.getId(), null, e.getState()));
  }

  @Override
  public void onPostUpdate(PostUpdateEvent e) {
    Object[] before = orUnknown(e.getOldState());
    tell(new Write(sessionOf(e), e.getPersister(), e.getEntity(), e.getId(), before, e.getState()));
  }

  @Override
  public void onPostDelete(PostDeleteEvent e) {
    Object[] before = orUnknown(e.getDeletedState());
    tell(new Write(sessionOf(e), e.getPersister(), e.getEntity(), e.getId(), before, null));
  }

  /** A stateless session does not know what a row held. */
  private static Object[] orUnknown(Object @Nullable [] values) {
    return values == null ? new Object[0] : values;
  }

  private void tell(Write write) {
    followers.forEach(follower -> follower.follow(write));
  }

  @Override
  public boolean requiresPostCommitHandling(EntityPersister persister) {
    return false;
  }

  private static @Nullable SharedSessionContractImplementor sessionOf(AbstractEvent event) {
    return (SharedSessionContractImplementor) ReflectionUtils.invokeMethod(GET_SESSION, event);
  }
}
