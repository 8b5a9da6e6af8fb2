package io.bloomkit.examples.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.redis.Server;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.stat.Statistics;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Two instances on one PostgreSQL. The test deletes all tables of that database. */
@EnabledIfSystemProperty(named = "database.url", matches = "jdbc:postgresql:.*")
class DeploymentTest {
  private static final int FLOOD = 300_000;

  private final JdbcTemplate psql =
      new JdbcTemplate(new DriverManagerDataSource(System.getProperty("database.url")));
  private final List<Instance> instances = new ArrayList<>();
  private final List<String> settings =
      new ArrayList<>(List.of("--spring.jpa.properties.hibernate.generate_statistics=true"));
  private int names;

  @BeforeEach
  void emptyTheDatabase() {
    psql.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
  }

  @AfterEach
  void stopAll() {
    instances.forEach(Instance::close);
  }

  private void startInstance() {
    instances.add(Instance.start(settings.toArray(String[]::new)));
  }

  private void awaitArmed() throws InterruptedException {
    for (Instance instance : instances) {
      instance.awaitArmed();
    }
  }

  private void registerRenameAndDelete() {
    for (Instance instance : instances) {
      Accounts accounts = instance.accounts();
      List<Account> saved =
          Stream.generate(() -> accounts.save(new Account("user" + names++))).limit(10).toList();
      saved.get(0).username = "renamed" + names++;
      accounts.save(saved.get(0));
      accounts.delete(saved.get(1));
    }
  }

  /** Is calm traffic for a guard, which stops answering at the first row that it lacks. */
  private void assertNoRowIsHidden() {
    for (Map<String, Object> row : psql.queryForList("SELECT id, username FROM account")) {
      for (Instance instance : instances) {
        assertTrue(instance.accounts().findById((Long) row.get("id")).isPresent(), row::toString);
        assertTrue(
            instance.accounts().existsByUsername((String) row.get("username")), row::toString);
      }
    }
  }

  private void rollOutWithASeedAndInsertByHand() throws InterruptedException {
    startInstance();
    startInstance();
    awaitArmed();
    registerRenameAndDelete();
    assertNoRowIsHidden();

    settings.add("--spring.flyway.locations=classpath:db/migration,classpath:seed");
    for (int old = 0; old < 2; old++) {
      startInstance();
      registerRenameAndDelete();
      assertNoRowIsHidden();
      instances.remove(0).close();
    }
    assertEquals(
        50, psql.queryForObject("SELECT count(*) FROM account WHERE id < 0", Integer.class));

    psql.execute(
        "INSERT INTO account SELECT -n, 0, 'guest' || n FROM generate_series(51, 100) AS n");
    assertNoRowIsHidden();
  }

  @Test
  void localGuardsHideNoRowInCalmTraffic() throws InterruptedException {
    rollOutWithASeedAndInsertByHand();
  }

  @Test
  void sharedGuardsHideNoRowFailNoSaveAndThenStopAFlood() throws Exception {
    try (Server redis = new Server()) {
      settings.addAll(
          List.of("--bloomkit.guard.store=redis", "--spring.data.redis.port=" + redis.port));
      rollOutWithASeedAndInsertByHand();

      redis.kill();
      registerRenameAndDelete();
      assertNoRowIsHidden();
      redis.start();
      registerRenameAndDelete();
      assertNoRowIsHidden();

      awaitArmed();
      assertNoRowIsHidden();
      Accounts first = instances.get(0).accounts();
      Accounts second = instances.get(1).accounts();
      assertFloodIsStopped(instances.get(0), i -> first.existsByUsername("guess" + i));
      assertFloodIsStopped(instances.get(1), i -> second.findById(1_000_000L + i).isPresent());
      instances.forEach(Instance::close);
    }
  }

  private static void assertFloodIsStopped(Instance instance, IntPredicate exists) {
    Statistics database =
        instance
            .context()
            .getBean(EntityManagerFactory.class)
            .unwrap(SessionFactory.class)
            .getStatistics();
    long before = database.getPrepareStatementCount();
    assertFalse(IntStream.range(0, FLOOD).parallel().anyMatch(exists));
    long queries = database.getPrepareStatementCount() - before;
    System.out.println(queries + " of " + FLOOD + " misses reached the database.");
    assertTrue(queries <= 0.02 * FLOOD);
  }
}
