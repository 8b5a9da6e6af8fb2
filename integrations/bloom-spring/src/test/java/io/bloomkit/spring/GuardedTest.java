package io.bloomkit.spring;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.spring.Entities.Person;
import io.bloomkit.spring.Entities.Team;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.persistence.LockModeType;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.JpaContext;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactoryBean;
import org.springframework.data.repository.CrudRepository;
import org.springframework.data.repository.NoRepositoryBean;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.TransactionTemplate;

/** The guards trust their filters here, so that a key which they lack shows as a hidden row. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GuardedTest {
  interface People extends JpaRepository<Person, Long> {
    @Guarded
    @Override
    Optional<Person> findById(Long id);

    @Guarded
    boolean existsByNumber(long number);

    @Guarded
    boolean existsByName(String name);

    @Guarded
    List<Person> findAllByNameIgnoreCase(String name);

    @Guarded
    @Nullable Person findFirstByName(String name);

    @Guarded
    Set<Person> findByBadge(@Nullable Integer badge);
  }

  interface Teams extends JpaRepository<Team, UUID> {
    @Guarded
    @Override
    boolean existsById(UUID id);

    @Guarded
    boolean existsByName(String name);
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @EnableJpaRepositories(considerNestedRepositories = true)
  static class Application {
    @Bean
    TableGuard<Long> orders() {
      return TableGuard.of(Database.exactGuard(), ids -> {});
    }
  }

  private final ConfigurableApplicationContext context = start();
  private final People people = context.getBean(People.class);
  private final Teams teams = context.getBean(Teams.class);
  private final TransactionTemplate transactions = context.getBean(TransactionTemplate.class);

  private static ConfigurableApplicationContext start(String... settings) {
    return new SpringApplicationBuilder(Application.class)
        .properties(
            "spring.main.banner-mode=off",
            "logging.level.root=error",
            "spring.datasource.url=" + Database.url("guarded"),
            "spring.jpa.hibernate.ddl-auto=update",
            "spring.jpa.hibernate.naming.physical-strategy=org.hibernate.boot.model.naming.PhysicalNamingStrategyStandardImpl",
            "bloomkit.guard.store=local",
            "bloomkit.guard.fpp=1e-9",
            "bloomkit.guard.checks-per-second=0")
        .run(settings);
  }

  private static Map<String, SpringGuard<?>> guards(ConfigurableApplicationContext context) {
    Map<String, SpringGuard<?>> guards = new TreeMap<>();
    context
        .getBean(Guards.class)
        .forEach((name, guard) -> guards.put(name.replaceAll(".*\\$", ""), guard));
    return guards;
  }

  /** No rebuild may help a test. */
  @BeforeEach
  void armAndStopTheGuards() {
    context.getBean(Guards.class).stop();
    people.deleteAllInBatch();
    guards(context).values().forEach(SpringGuard::rebuild);
  }

  @AfterAll
  void close() {
    context.close();
  }

  private Person person(String name) {
    Person person = new Person();
    person.name = name;
    return people.save(person);
  }

  private long avoided(String guard) {
    return guards(context).get(guard).stats().avoided();
  }

  @Test
  void methodsOnOneAttributeShareAGuardThatAnswersTheirMisses() {
    assertEquals(
        Set.of("Person.badge", "Person.id", "Person.name", "Team.id", "Team.name", "orders"),
        guards(context).keySet());
    long ofIds = avoided("Person.id");
    long ofNames = avoided("Person.name");
    CrudRepository<Person, Long> asItsSupertype = people;

    assertEquals(Optional.empty(), people.findById(-1L));
    assertEquals(Optional.empty(), asItsSupertype.findById(-1L));
    assertFalse(people.existsByNumber(-1));
    assertFalse(people.existsByName("nobody"));
    assertEquals(List.of(), people.findAllByNameIgnoreCase("nobody"));
    assertNull(people.findFirstByName("nobody"));
    assertEquals(Set.of(), people.findByBadge(7));
    assertFalse(teams.existsById(new UUID(1, 1)));
    assertEquals(ofIds + 3, avoided("Person.id"));
    assertEquals(ofNames + 3, avoided("Person.name"));
  }

  @Test
  void savedRowIsFoundByEveryMethodAndNullIsLeftToTheDatabase() {
    Person ada = person("Ada");
    assertTrue(people.findById(ada.number).isPresent() && people.existsByNumber(ada.number));
    assertTrue(people.existsByName("Ada"));
    assertEquals(ada.number, people.findAllByNameIgnoreCase("aDA").get(0).number);
    assertEquals(ada.number, people.findFirstByName("Ada").number);
    assertEquals(1, people.findByBadge(null).size());

    ada.badge = 7;
    people.save(ada);
    guards(context).get("Person.badge").rebuild();
    assertEquals(1, people.findByBadge(7).size());
  }

  @Test
  void renameAndDeleteLeaveStaleKeysUnlessTheEntityHasAVersion() {
    Person person = person("Ada");
    person.name = "Grace";
    people.save(person);
    assertTrue(people.existsByName("Grace"));
    people.deleteById(person.number);
    assertEquals(2, guards(context).get("Person.name").stats().staleKeys());

    long before = avoided("Team.name");
    Team team = new Team();
    team.name = "red";
    team = teams.save(team);
    team.name = "blue";
    team = teams.save(team);
    assertTrue(teams.existsByName("blue") && teams.existsById(team.id));
    teams.delete(team);
    assertFalse(teams.existsByName("red") || teams.existsByName("blue"));
    assertEquals(before + 2, avoided("Team.name"));
  }

  @Test
  void updateThatUndoesAnotherTransactionsRenameHidesNothing() {
    long id = person("Ada").number;
    PlatformTransactionManager manager = context.getBean(PlatformTransactionManager.class);
    transactions.executeWithoutResult(
        status -> {
          Person loadedEarly = people.findById(id).orElseThrow();
          Database.template(manager, Propagation.REQUIRES_NEW)
              .executeWithoutResult(other -> people.findById(id).orElseThrow().name = "Grace");
          Database.template(manager, Propagation.NOT_SUPPORTED)
              .executeWithoutResult(none -> guards(context).get("Person.name").rebuild());
          loadedEarly.active = true;
        });
    assertTrue(people.existsByName("Ada"));
  }

  @Test
  void transactionFindsItsOwnRenameAndARollbackKeepsTheOldName() {
    long id = person("Ada").number;
    transactions.executeWithoutResult(
        status -> {
          people.findById(id).orElseThrow().name = "Grace";
          assertTrue(people.existsByName("Grace"));
          status.setRollbackOnly();
        });
    assertTrue(people.existsByName("Ada"));
  }

  @NoRepositoryBean
  interface TwoAttributes extends Repository<Person, Long> {
    @Guarded
    boolean existsByNameAndBadge(String name, int badge);
  }

  @NoRepositoryBean
  interface Keyword extends Repository<Person, Long> {
    @Guarded
    boolean existsByNameStartingWith(String name);
  }

  @NoRepositoryBean
  interface Count extends Repository<Person, Long> {
    @Guarded
    long countByName(String name);
  }

  @NoRepositoryBean
  interface OwnQuery extends Repository<Person, Long> {
    @Guarded
    @Query("select p from Person p where p.name like ?1")
    List<Person> findByName(String name);
  }

  @NoRepositoryBean
  interface Locked extends Repository<Person, Long> {
    @Guarded
    @Lock(LockModeType.PESSIMISTIC_WRITE)
    List<Person> findByName(String name);
  }

  @NoRepositoryBean
  interface OtherResult extends Repository<Person, Long> {
    @Guarded
    Stream<Person> findByName(String name);
  }

  @NoRepositoryBean
  interface OtherParameter extends Repository<Person, Long> {
    @Guarded
    boolean existsByBadge(long badge);
  }

  @NoRepositoryBean
  interface OtherKeyType extends Repository<Person, Long> {
    @Guarded
    boolean existsByActive(boolean active);
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        TwoAttributes.class,
        Keyword.class,
        Count.class,
        OwnQuery.class,
        Locked.class,
        OtherResult.class,
        OtherParameter.class,
        OtherKeyType.class
      })
  void otherMethodIsRefusedAtStartUpByName(Class<? extends Repository<Person, Long>> type) {
    JpaRepositoryFactoryBean<?, ?, ?> bean = new JpaRepositoryFactoryBean<>(type);
    context.getBeanFactory().autowireBean(bean);
    bean.setEntityManager(
        context.getBean(JpaContext.class).getEntityManagerByManagedType(Person.class));
    String message =
        assertThrows(
                BeanCreationException.class,
                () -> context.getBeanFactory().initializeBean(bean, "refused"))
            .getMessage();
    String method = type.getSimpleName() + "." + type.getDeclaredMethods()[0].getName();
    assertTrue(message.contains(method + " cannot be @Guarded. "), message);
  }

  @Test
  void metersCoverEveryGuard() {
    assertFalse(people.existsByName("nobody"));
    MeterRegistry meters = context.getBean(MeterRegistry.class);
    assertEquals(
        (double) avoided("Person.name"),
        meters
            .get("bloomkit.guard.avoided")
            .tag("guard", Person.class.getName() + ".name")
            .functionCounter()
            .count());
    assertEquals(1, meters.get("bloomkit.guard.armed").tag("guard", "orders").gauge().value());
  }

  @Test
  void withoutItsRedisASharedGuardPassesAllThroughAndIsHealthy() throws Exception {
    int closedPort;
    try (ServerSocket socket = new ServerSocket(0)) {
      closedPort = socket.getLocalPort();
    }
    try (ConfigurableApplicationContext shared =
        start("--bloomkit.guard.store=redis", "--spring.data.redis.port=" + closedPort)) {
      Person ada = new Person();
      ada.name = "Ada";
      shared.getBean(People.class).save(ada);
      assertTrue(shared.getBean(People.class).existsByName("Ada"));

      Object indicator = shared.getBean("bloomkitHealthIndicator");
      String health = indicator.getClass().getMethod("health").invoke(indicator).toString();
      assertTrue(health.startsWith("UP") && health.contains("Person.name=UNREACHABLE"), health);
    }
  }

  @Test
  void lazyRepositoryStartsItsGuardsAndTheyCheckTheirMisses() throws InterruptedException {
    try (ConfigurableApplicationContext lazy =
        start(
            "--spring.main.lazy-initialization=true",
            "--bloomkit.guard.checks-per-second=100",
            "--bloomkit.guard.rebuild-interval=1h")) {
      People checked = lazy.getBean(People.class);
      assertTrue(guards(lazy).get("Person.name").awaitArmed(Duration.ofMinutes(1)));
      person("Ada");
      assertTrue(checked.existsByName("Ada"));
      assertEquals(1, guards(lazy).get("Person.name").stats().finds());
    }
  }

  @Test
  void guardsCanBeTurnedOff() {
    try (ConfigurableApplicationContext off = start("--bloomkit.guard.enabled=false")) {
      assertEquals(Map.of(), off.getBeansOfType(Guards.class));
      person("Ada");
      assertTrue(off.getBean(People.class).existsByName("Ada"));
    }
  }

  @Test
  void propertiesAreDescribedForIdes() throws Exception {
    Path classes =
        Path.of(Guarded.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String metadata =
        Files.readString(classes.resolve("META-INF/spring-configuration-metadata.json"));
    for (String name :
        List.of("enabled", "fpp", "checks-per-second", "rebuild-interval", "store")) {
      assertTrue(metadata.matches("(?s).*bloomkit.guard." + name + "\"[^}]*description.*"), name);
    }
  }
}
