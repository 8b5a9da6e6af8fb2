package io.bloomkit.spring;

import static io.bloomkit.spring.Database.template;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.counting.CacheGuard;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class TableGuardTest {
  private final DataSource database = Database.open("tables");
  private final JdbcTemplate jdbc = new JdbcTemplate(database);
  private final DataSourceTransactionManager manager = new DataSourceTransactionManager(database);
  private final TransactionTemplate required = template(manager, Propagation.REQUIRED);
  private final TransactionTemplate requiresNew = template(manager, Propagation.REQUIRES_NEW);

  private TableGuard<Long> guard;

  @BeforeEach
  void createRowsOneToFour() {
    jdbc.execute("DROP TABLE IF EXISTS orders");
    jdbc.execute("CREATE TABLE orders (id BIGINT PRIMARY KEY)");
    jdbc.execute("INSERT INTO orders VALUES (1), (2), (3), (4)");
    guard =
        TableGuard.of(
            Database.exactGuard(),
            ids ->
                jdbc.query(
                    "SELECT id FROM orders",
                    row -> {
                      ids.accept(row.getLong(1));
                    }));
    guard.rebuild();
  }

  @AfterEach
  void nothingStaysBoundToTheThread() {
    assertEquals(Map.of(), TransactionSynchronizationManager.getResourceMap());
  }

  private void insert(long id) {
    guard.inserted(id);
    jdbc.update("INSERT INTO orders VALUES (?)", id);
  }

  private void delete(long id) {
    guard.delete(id, () -> jdbc.update("DELETE FROM orders WHERE id = ?", id));
  }

  private void assertPasses(Long... expected) {
    Database.assertPasses(guard, List.of(expected), 1L, 2L, 3L, 4L, 5L, 6L);
  }

  @Test
  void writesAreCountedAndDeletesAreStaleUntilARebuild() {
    required.executeWithoutResult(
        outer -> {
          delete(1);
          delete(6);
          insert(5);
          assertPasses(1L, 2L, 3L, 4L, 5L);
        });
    delete(2);
    assertEquals(2, guard.stats().staleKeys());
    guard.rebuild();
    assertPasses(3L, 4L, 5L);
  }

  /** PostgreSQL then rolls back without a word, and Spring reports a commit. */
  @Test
  void deleteBeforeACaughtErrorHidesNothing() {
    required.executeWithoutResult(
        status -> {
          delete(1);
          assertThrows(DuplicateKeyException.class, () -> insert(2));
        });
    assertPasses(1L, 2L, 3L, 4L);
  }

  @Test
  void insertsStayPendingUntilTheirOwnTransactionCommits() {
    required.executeWithoutResult(
        outer -> {
          guard.insertedAll(List.of(5L));
          requiresNew.executeWithoutResult(inner -> guard.inserted(6L));
          template(manager, Propagation.NOT_SUPPORTED)
              .executeWithoutResult(none -> guard.rebuild());
          assertPasses(1L, 2L, 3L, 4L, 5L);
        });
    guard.rebuild();
    assertPasses(1L, 2L, 3L, 4L);
  }

  @Test
  void insertInACallbackAfterTheCommitIsNotTakenAsCommitted() {
    required.executeWithoutResult(
        status -> {
          guard.inserted(5L);
          TransactionSynchronizationManager.registerSynchronization(
              new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                  guard.inserted(6L);
                }
              });
        });
    guard.rebuild();
    assertPasses(1L, 2L, 3L, 4L, 6L);
  }

  @Test
  void existsFindsARowThatTheGuardWasNotToldOf() {
    Predicate<Long> query =
        id -> jdbc.queryForObject("SELECT count(*) FROM orders WHERE id = ?", Long.class, id) > 0;
    assertFalse(guard.exists(5L, query));
    jdbc.execute("INSERT INTO orders VALUES (5)");
    assertTrue(guard.exists(5L, query));
    assertEquals(CacheGuard.State.BYPASSED, guard.stats().state());
  }

  @Test
  void insertWhoseCommitThrewStaysPending() {
    DataSourceTransactionManager timingOut =
        new DataSourceTransactionManager(database) {
          @Override
          protected void doCommit(DefaultTransactionStatus status) {
            throw new IllegalStateException("timed out");
          }
        };
    assertThrows(
        IllegalStateException.class,
        () -> new TransactionTemplate(timingOut).executeWithoutResult(status -> insert(5)));
    guard.rebuild();
    assertPasses(1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void bulkWritePassesLookupsThroughUntilARebuildAfterItsCommit() {
    required.executeWithoutResult(
        status -> {
          assertEquals(1, guard.bulkWrite(() -> jdbc.update("INSERT INTO orders VALUES (5)")));
          assertThrows(IllegalStateException.class, guard::rebuild);
          template(manager, Propagation.NOT_SUPPORTED)
              .executeWithoutResult(none -> guard.rebuild());
          assertEquals(CacheGuard.State.BULK_WRITE, guard.stats().state());
        });
    assertTrue(guard.mightExist(5L));
    guard.rebuild();
    assertPasses(1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void bulkWriteInATransactionThatSpringDoesNotManageHidesNothing() throws SQLException {
    try (Connection own = database.getConnection()) {
      own.setAutoCommit(false);
      JdbcTemplate inOwn = new JdbcTemplate(new SingleConnectionDataSource(own, true));
      guard.bulkWrite(() -> inOwn.execute("INSERT INTO orders VALUES (5)"));
      guard.rebuild();
      own.commit();
    }
    assertTrue(guard.mightExist(5L));
  }

  @Test
  void beanIsArmedAtStartUpAndStoppedAtShutdown() throws InterruptedException {
    TableGuard<Long> bean = TableGuard.of(Database.exactGuard(), List.of(1L)::forEach);
    try (GenericApplicationContext context = new GenericApplicationContext()) {
      context.registerBean(TableGuard.class, () -> bean);
      context.refresh();
      assertTrue(bean.awaitArmed(Duration.ofSeconds(60)));
      bean.setRebuildInterval(Duration.ofHours(1));
      assertThrows(IllegalArgumentException.class, () -> bean.setRebuildInterval(Duration.ZERO));
      assertTrue(bean.isRunning());
    }
    assertFalse(bean.isRunning());
    Database.assertPasses(bean, List.of(1L), 1L, 2L);
  }
}
