package io.bloomkit.spring;

import static io.bloomkit.spring.Database.assertPasses;
import static io.bloomkit.spring.Database.exactGuard;
import static io.bloomkit.spring.Database.template;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.spring.Entities.Book;
import io.bloomkit.spring.Entities.Chapter;
import io.bloomkit.spring.Entities.Comic;
import io.bloomkit.spring.Entities.Draft;
import io.bloomkit.spring.Entities.Note;
import io.bloomkit.spring.Entities.Place;
import io.bloomkit.spring.Entities.Post;
import io.bloomkit.spring.Entities.Review;
import io.bloomkit.spring.Entities.Shelf;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Savepoint;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EntityGuardTest {
  private final EntityManagerFactory factory =
      openFactory(
          Map.of(
              "hibernate.hbm2ddl.auto", "create",
              "hibernate.jdbc.batch_size", "20"));
  private final EntityManager entities =
      SharedEntityManagerCreator.createSharedEntityManager(factory);
  private final JpaTransactionManager manager = new JpaTransactionManager(factory);
  private final TransactionTemplate required = template(manager, Propagation.REQUIRED);
  private final TransactionTemplate requiresNew = template(manager, Propagation.REQUIRES_NEW);
  private final JpaRepository<Book, Long> books = new SimpleJpaRepository<>(Book.class, entities);
  private EntityGuard<Long> guard;

  private static EntityManagerFactory openFactory(Map<String, ?> properties) {
    LocalContainerEntityManagerFactoryBean bean = new LocalContainerEntityManagerFactoryBean();
    bean.setDataSource(Database.open("entities"));
    bean.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
    bean.setPackagesToScan(Entities.class.getPackageName());
    bean.setJpaPropertyMap(properties);
    bean.afterPropertiesSet();
    return bean.getObject();
  }

  @BeforeEach
  void guardTheBooks() {
    guard = armed(Book.class);
  }

  @AfterAll
  void closeFactory() {
    factory.close();
  }

  private EntityGuard<Long> armed(Class<?> entity) {
    EntityGuard<Long> result = EntityGuard.of(exactGuard(), factory, entity);
    result.rebuild();
    return result;
  }

  private <T> T persist(T entity) {
    commit(() -> entities.persist(entity));
    return entity;
  }

  private long newBook() {
    return persist(new Book()).id;
  }

  private void commit(Runnable work) {
    required.executeWithoutResult(status -> work.run());
  }

  private void rollBack(TransactionTemplate transaction, Runnable work) {
    transaction.executeWithoutResult(
        status -> {
          work.run();
          entities.flush();
          status.setRollbackOnly();
        });
  }

  @Test
  void generatedIdsSubclassesAndDeleteByIdNeedNoGlue() {
    long book = newBook();
    long comic = persist(new Comic()).id;
    assertEquals(comic, guard.find(comic, books::findById).orElseThrow().id);
    commit(() -> List.of(book, -1L, -2L).forEach(books::deleteById));
    assertPasses(guard, List.of(comic), book, comic);
    assertEquals(Optional.empty(), guard.find(book, books::findById));
    assertEquals(0, guard.stats().staleKeys());
  }

  @Test
  void cascadesAndOrphanRemovalAreFollowed() {
    EntityGuard<Long> chapters = armed(Chapter.class);
    Book book = new Book();
    List<Chapter> added = Stream.generate(book::addChapter).limit(600).toList();
    persist(book);
    List<Long> ids = added.stream().map(chapter -> chapter.id).toList();
    Long[] all = ids.toArray(Long[]::new);
    assertPasses(chapters, ids, all);
    commit(() -> books.findById(book.id).orElseThrow().chapters.removeIf(c -> c.id.equals(all[0])));
    assertPasses(chapters, ids.subList(1, ids.size()), all);
    commit(() -> books.deleteById(book.id));
    assertPasses(chapters, List.of(), all);
  }

  @Test
  void deleteThatAnOuterTransactionRollsBackHidesNothing() {
    long id = newBook();
    rollBack(required, () -> commit(() -> books.deleteById(id)));
    assertPasses(guard, List.of(id), id);
  }

  @Test
  void requiresNewHasItsOwnOutcome() {
    long outer = newBook();
    long inner = newBook();
    long kept = newBook();
    rollBack(
        required,
        () -> {
          books.deleteById(outer);
          books.flush();
          requiresNew.executeWithoutResult(status -> books.deleteById(inner));
        });
    assertPasses(guard, List.of(outer), outer, inner);
    commit(
        () -> {
          books.deleteById(outer);
          books.flush();
          rollBack(requiresNew, () -> books.deleteById(kept));
        });
    assertPasses(guard, List.of(kept), outer, kept);
  }

  @Test
  void deleteThatAJdbcSavepointUndoesHidesNothing() {
    long id = newBook();
    commit(
        () -> {
          Session session = entities.unwrap(Session.class);
          Savepoint savepoint = session.doReturningWork(connection -> connection.setSavepoint());
          books.deleteById(id);
          books.flush();
          session.doWork(connection -> connection.rollback(savepoint));
        });
    assertTrue(books.existsById(id));
    assertPasses(guard, List.of(id), id);
  }

  @Test
  void insertThatCommitsAfterARebuildIsKept() {
    long id =
        required.execute(
            status -> {
              Book book = books.saveAndFlush(new Book());
              template(manager, Propagation.NOT_SUPPORTED)
                  .executeWithoutResult(none -> guard.rebuild());
              return book.id;
            });
    assertPasses(guard, List.of(id), id);
  }

  @Test
  void transactionFindsWhatItHasNotFlushedYet() {
    EntityGuard<Long> chapters = armed(Chapter.class);
    commit(
        () -> {
          assertFalse(chapters.mightExist(-1L));
          Chapter chapter = new Chapter();
          entities.persist(chapter);
          assertEquals(
              Optional.of(chapter),
              chapters.find(chapter.id, id -> Optional.of(entities.find(Chapter.class, id))));
        });
  }

  @Test
  void rowThatTwoTransactionsDeleteIsUncountedOnce() {
    long id = newBook();
    assertThrows(
        OptimisticLockingFailureException.class,
        () ->
            commit(
                () -> {
                  books.deleteById(id);
                  requiresNew.executeWithoutResult(status -> books.deleteById(id));
                }));
    assertPasses(guard, List.of(), id);
  }

  @Test
  void childThatTheDatabaseDeletesIsOnlyStale() {
    EntityGuard<Long> reviews = armed(Review.class);
    Review review = new Review();
    review.book = new Book();
    review.book.reviews.add(review);
    persist(review.book);
    commit(
        () -> {
          Book book = books.findById(review.book.id).orElseThrow();
          assertEquals(1, book.reviews.size());
          requiresNew.executeWithoutResult(
              status -> entities.remove(entities.find(Review.class, review.id)));
          books.delete(book);
        });
    assertPasses(reviews, List.of(review.id), review.id);
  }

  @Test
  void softDeletesAreOnlyStaleAndTheScanIgnoresFilters() {
    EntityGuard<Long> drafts = armed(Draft.class);
    EntityGuard<Long> notes = armed(Note.class);
    Draft draft = new Draft();
    draft.id = 1L;
    commit(() -> entities.merge(draft));
    long note = persist(new Note()).id;
    commit(() -> entities.remove(entities.find(Draft.class, 1L)));
    commit(() -> entities.remove(entities.find(Note.class, note)));
    assertEquals(1, notes.stats().staleKeys());
    assertTrue(drafts.find(1L, id -> Optional.of(entities.find(Draft.class, id))).isPresent());
    drafts.rebuild();
    assertPasses(drafts, List.of(1L), 1L, 2L);
  }

  @Test
  void bulkDeleteLeavesFalsePositivesAndBulkWriteCoversANativeInsert() {
    long id = newBook();
    commit(() -> books.deleteAllByIdInBatch(List.of(id)));
    assertPasses(guard, List.of(id), id, -7L);
    String insert = "INSERT INTO Book (id, DTYPE) VALUES (-7, 'Book')";
    commit(() -> guard.bulkWrite(() -> entities.createNativeQuery(insert).executeUpdate()));
    assertTrue(guard.find(-7L, books::findById).isPresent());
    guard.rebuild();
    assertPasses(guard, List.of(-7L), id, -7L);
  }

  @Test
  void sessionsThatTheApplicationOpensFollowTheirOwnTransactions() {
    long kept = newBook();
    long gone = newBook();
    try (EntityManager own = factory.createEntityManager()) {
      commit(
          () -> {
            own.getTransaction().begin();
            own.remove(own.find(Book.class, kept));
            own.flush();
            own.getTransaction().rollback();
          });
      own.getTransaction().begin();
      own.remove(own.find(Book.class, gone));
      own.getTransaction().commit();
    }
    Book stateless = new Book();
    factory.unwrap(SessionFactory.class).inStatelessTransaction(s -> s.insert(stateless));
    assertPasses(guard, List.of(kept, stateless.id), kept, gone, stateless.id);
  }

  @Test
  void statelessSessionMayUpsertAndDelete() {
    EntityGuard<Long> chapters = armed(Chapter.class);
    Chapter chapter = new Chapter();
    chapter.id = -5L;
    SessionFactory sessions = factory.unwrap(SessionFactory.class);
    sessions.inStatelessTransaction(session -> session.upsert(chapter));
    assertPasses(chapters, List.of(-5L), -5L);
    sessions.inStatelessTransaction(session -> session.delete(chapter));
    assertTrue(!chapters.mightExist(-5L) || chapters.stats().staleKeys() == 1);
  }

  @Test
  void compositeIdsWork() {
    Funnel<Place> funnel = (place, sink) -> sink.putInt(place.aisle()).putInt(place.slot());
    EntityGuard<Place> shelves =
        EntityGuard.of(CacheGuard.create(funnel, 100, 1e-9), factory, Shelf.class);
    List<Place> places = List.of(new Place(1, 2), new Place(2, 1));
    for (Place place : places) {
      Shelf shelf = new Shelf();
      shelf.place = place;
      persist(shelf);
    }
    shelves.rebuild();
    commit(() -> entities.remove(entities.find(Shelf.class, places.get(0))));
    assertEquals(List.of(false, true), places.stream().map(shelves::mightExist).toList());
  }

  @Test
  void transactionFindsWhatItHasFlushedAndCleared() {
    long id =
        required.execute(
            status -> {
              long own = books.saveAndFlush(new Book()).id;
              entities.clear();
              assertTrue(guard.mightExist(own));
              return own;
            });
    assertPasses(guard, List.of(id), id, -1L);
  }

  @Test
  void restrictedRowIsCountedWhenAnUpdateRestoresItAndIsNeverUncounted() {
    long restored = persist(new Post()).id;
    long deleted = persist(new Post()).id;
    EntityGuard<Long> posts = armed(Post.class);
    assertPasses(posts, List.of(), restored, deleted);
    LongFunction<Post> despiteTheRestriction =
        id ->
            (Post)
                entities
                    .createNativeQuery("SELECT * FROM Post WHERE id = " + id, Post.class)
                    .getSingleResult();

    commit(() -> despiteTheRestriction.apply(restored).visible = true);
    commit(() -> entities.remove(despiteTheRestriction.apply(deleted)));
    assertPasses(posts, List.of(restored), restored, deleted);
    assertEquals(1, posts.stats().staleKeys());
  }

  @Test
  void writesUnderJtaCommitAndAreFollowed() {
    JtaTransactionManager jta = Jta.manager();
    try (EntityManagerFactory joined = Jta.openFactory()) {
      EntityManager inJta = SharedEntityManagerCreator.createSharedEntityManager(joined);
      EntityGuard<Long> chapters = EntityGuard.of(exactGuard(), joined, Chapter.class);
      chapters.rebuild();
      Chapter chapter = new Chapter();
      new TransactionTemplate(jta).executeWithoutResult(status -> inJta.persist(chapter));
      assertPasses(chapters, List.of(chapter.id), chapter.id, -1L);

      new TransactionTemplate(jta)
          .executeWithoutResult(status -> inJta.remove(inJta.find(Chapter.class, chapter.id)));
      assertEquals(1, chapters.stats().staleKeys());
      chapters.rebuild();
      assertPasses(chapters, List.of(), chapter.id);
    }
  }

  /** CI runs this in 128 MB, where a driver that holds the whole result runs out of memory. */
  @Test
  @EnabledIfSystemProperty(named = "database.url", matches = "jdbc:mysql:.*")
  void scanStreams() throws Exception {
    JdbcTemplate jdbc = new JdbcTemplate(Database.open("entities"));
    jdbc.execute("INSERT INTO Review (id) VALUES (-1)");
    for (int rows = 1; rows < 2_000_000; rows *= 2) {
      jdbc.execute("INSERT INTO Review (id) SELECT id - " + rows + " FROM Review WHERE id < 0");
    }
    LongSummaryStatistics ids = new LongSummaryStatistics();
    new EntityColumn<Long>(factory.unwrap(SessionFactoryImplementor.class), Review.class, null)
        .forEachKey(ids::accept);
    jdbc.execute("TRUNCATE TABLE Review");
    assertTrue(ids.getCount() >= 1 << 21);
  }

  @Test
  void funnelForAnotherTypeIsRefusedAtStartUp() {
    CacheGuard<Integer> ofIntegers = CacheGuard.create(Funnels.integerFunnel(), 100, 0.01);
    assertEquals(
        "The id of io.bloomkit.spring.Entities$Book is a java.lang.Long, but the guard's funnel is for another type.",
        assertThrows(
                IllegalArgumentException.class,
                () -> EntityGuard.of(ofIntegers, factory, Book.class))
            .getMessage());
    assertThrows(IllegalArgumentException.class, () -> armed(Shelf.class));
  }

  @Test
  void classThatIsNoEntityAndSeveralTenantsAreRefused() {
    assertThrows(IllegalArgumentException.class, () -> armed(String.class));
    CurrentTenantIdentifierResolver<String> tenants =
        new CurrentTenantIdentifierResolver<>() {
          @Override
          public String resolveCurrentTenantIdentifier() {
            return "first";
          }

          @Override
          public boolean validateExistingCurrentSessions() {
            return false;
          }
        };
    try (EntityManagerFactory shared =
        openFactory(Map.of("hibernate.tenant_identifier_resolver", tenants))) {
      assertThrows(
          IllegalArgumentException.class, () -> EntityGuard.of(exactGuard(), shared, Book.class));
    }
  }
}
