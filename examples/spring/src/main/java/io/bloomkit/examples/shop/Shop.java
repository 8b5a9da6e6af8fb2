package io.bloomkit.examples.shop;

import io.bloomkit.Funnels;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.spring.EntityGuard;
import jakarta.persistence.EntityManagerFactory;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.hibernate.SessionFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Guards a repository with one bean, and prints how many queries that saves. */
@SpringBootApplication
@EnableCaching
public class Shop {
  @Bean
  EntityGuard<Long> productGuard(EntityManagerFactory factory) {
    CacheGuard<Long> guard = CacheGuard.create(Funnels.longFunnel(), 1000, 0.01);
    return EntityGuard.of(guard, factory, Product.class);
  }

  /** Returns how many statements reach the database during the look-ups. */
  static long queriesFor(ConfigurableApplicationContext shop, List<Long> ids) {
    SessionFactory database = shop.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
    long before = database.getStatistics().getPrepareStatementCount();
    ids.forEach(shop.getBean(Products.class)::find);
    return database.getStatistics().getPrepareStatementCount() - before;
  }

  public static void main(String[] args) throws InterruptedException {
    try (ConfigurableApplicationContext shop = SpringApplication.run(Shop.class, args)) {
      shop.getBean(EntityGuard.class).awaitArmed(Duration.ofMinutes(1));
      Products products = shop.getBean(Products.class);
      List<Long> ids =
          IntStream.range(0, 1000).mapToObj(i -> products.add("Product " + i).id()).toList();
      List<Long> deleted = ids.subList(0, 100);
      deleted.forEach(products::remove);
      List<Long> guessed = LongStream.range(5000, 15_000).boxed().toList();
      System.out.printf(
          "%d look-ups of missing products took %d queries, and %d of deleted ones took %d.%n",
          guessed.size(), queriesFor(shop, guessed), deleted.size(), queriesFor(shop, deleted));
    }
  }
}
