package io.bloomkit.examples.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.spring.EntityGuard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.boot.SpringApplication;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs on H2, unless {@code -Dspring.datasource.url} names an empty database. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ShopTest {
  private static final int WRITERS = 3;
  private static final int TRANSACTIONS = 300;

  private final ConfigurableApplicationContext shop = SpringApplication.run(Shop.class);
  private final Products products = shop.getBean(Products.class);
  private final EntityGuard<?> guard = shop.getBean(EntityGuard.class);
  private final TransactionTemplate transactions = shop.getBean(TransactionTemplate.class);
  private final Queue<Long> deleted = new ConcurrentLinkedQueue<>();

  @BeforeAll
  void guardArmsItself() throws InterruptedException {
    assertTrue(guard.awaitArmed(Duration.ofMinutes(1)));
  }

  @AfterAll
  void close() {
    shop.close();
  }

  private List<Long> hidden(Collection<Long> ids) {
    return ids.stream().filter(id -> products.find(id).isEmpty()).toList();
  }

  private void assertNoRowIsHidden() {
    shop.getBean(CacheManager.class).getCache("products").clear();
    List<Long> rows =
        shop.getBean(JdbcTemplate.class).queryForList("SELECT id FROM product", Long.class);
    assertEquals(List.of(), hidden(rows));
  }

  @Test
  void concurrentWritersRollbacksAndRebuildsHideNoRowAndSaveTheQueries() throws Exception {
    CompletableFuture<?> writers =
        CompletableFuture.allOf(
            IntStream.range(0, WRITERS)
                .mapToObj(
                    seed ->
                        CompletableFuture.runAsync(
                            () -> write(seed), task -> new Thread(task).start()))
                .toArray(CompletableFuture[]::new));
    while (!writers.isDone()) {
      guard.rebuild();
      Thread.sleep(100);
    }
    writers.join();
    assertNoRowIsHidden();

    // From here on, no rebuild may help or add its own queries.
    guard.stop();
    List<Long> missing = LongStream.range(1_000_000, 1_010_000).boxed().toList();
    List<Long> gone = new ArrayList<>(deleted);
    shop.getBean(JdbcTemplate.class)
        .queryForList("SELECT id FROM product ORDER BY id LIMIT 500", Long.class)
        .forEach(
            id -> {
              products.remove(id);
              gone.add(id);
            });
    long forMissing = Shop.queriesFor(shop, missing);
    long forDeleted = Shop.queriesFor(shop, gone);
    guard.start();
    System.out.printf(
        "%d of %d missing and %d of %d deleted ids reached the database, after %d rebuilds.%n",
        forMissing, missing.size(), forDeleted, gone.size(), guard.stats().rebuilds());
    assertTrue(forMissing <= 0.02 * missing.size() && forDeleted <= 0.02 * gone.size());
    assertNoRowIsHidden();
  }

  /** Each writer deletes only its own products, so it knows which of them exist. */
  private void write(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Long> own = new ArrayList<>();
    for (int i = 0; i < TRANSACTIONS; i++) {
      boolean commits = random.nextInt(5) > 0;
      List<Long> removed =
          own.size() > 10 && random.nextBoolean()
              ? List.of(own.get(random.nextInt(own.size())))
              : List.of();
      List<Long> added =
          transactions.execute(
              status -> {
                removed.forEach(products::remove);
                shop.getBean(ProductRepository.class).flush();
                if (!commits) {
                  status.setRollbackOnly();
                }
                return List.of(products.add("kettle").id(), products.add("teapot").id());
              });
      if (commits) {
        own.removeAll(removed);
        own.addAll(added);
        deleted.addAll(removed);
      }
      assertEquals(List.of(), hidden(commits ? added : removed));
    }
  }

  @Test
  void secondLookupOfAProductComesFromTheCache() {
    long id = products.add("kettle").id();
    guard.stop();
    assertEquals(1, Shop.queriesFor(shop, List.of(id, id)));
    guard.start();
    assertEquals("kettle", products.find(id).orElseThrow().name());
  }

  @Test
  void nativeInsertHidesNoRowAndTheGuardArmsItselfAgain() throws InterruptedException {
    products.add("kettle");
    products.addUsedCopies();
    assertNoRowIsHidden();
    assertTrue(guard.awaitArmed(Duration.ofMinutes(1)));
    assertNoRowIsHidden();
  }
}
