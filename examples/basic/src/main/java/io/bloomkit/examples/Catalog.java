package io.bloomkit.examples;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.bloomkit.Funnels;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.GuardTransaction;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Products in a SQL table. A cache answers for those that exist, and a guard for the others. */
public final class Catalog implements AutoCloseable {
  static final double FPP = 0.01;

  private final String url;
  private final Connection database;
  private final CacheGuard<Long> guard;
  private final LoadingCache<Long, @Nullable String> cache;

  /** Nothing else may insert into the table, so the guard can do without its checks. */
  @SuppressWarnings("NullAway") // It does not read the @Nullable in a type argument.
  Catalog(String url, long expectedProducts) throws SQLException {
    this.url = url;
    this.database = DriverManager.getConnection(url);
    try (Statement statement = database.createStatement()) {
      statement.execute(
          "CREATE TABLE IF NOT EXISTS products (id BIGINT PRIMARY KEY, name VARCHAR NOT NULL)");
    }
    guard =
        CacheGuard.create(Funnels.longFunnel(), expectedProducts, FPP)
            .checksPerSecond(0)
            .start(this::scanIds);
    cache = Caffeine.newBuilder().maximumSize(1000).build(id -> guard.load(id, () -> select(id)));
  }

  @Nullable String find(long id) {
    return cache.get(id);
  }

  void add(long id, String name) throws SQLException {
    try (GuardTransaction<Long> writes = guard.begin();
        PreparedStatement insert =
            database.prepareStatement("INSERT INTO products VALUES (?, ?)")) {
      insert.setLong(1, id);
      insert.setString(2, name);
      writes.inserted(id);
      insert.executeUpdate(); // The connection commits each statement.
      writes.committed();
    }
  }

  boolean remove(long id) throws SQLException {
    try (GuardTransaction<Long> writes = guard.begin();
        PreparedStatement delete = database.prepareStatement("DELETE FROM products WHERE id = ?")) {
      delete.setLong(1, id);
      boolean deleted = delete.executeUpdate() > 0;
      if (deleted) {
        writes.deleted(id);
      }
      writes.committed();
      return deleted;
    } finally {
      cache.invalidate(id);
    }
  }

  /** Look-ups are right before this returns, too. They only save no queries. */
  void awaitArmed() throws InterruptedException {
    if (!guard.awaitArmed(Duration.ofMinutes(1))) {
      throw new IllegalStateException("The scan has not succeeded.", stats().lastFailure());
    }
  }

  CacheGuard.Stats stats() {
    return guard.stats();
  }

  @Override
  public void close() throws SQLException {
    guard.close();
    database.close();
  }

  private @Nullable String select(long id) throws SQLException {
    try (PreparedStatement select =
        database.prepareStatement("SELECT name FROM products WHERE id = ?")) {
      select.setLong(1, id);
      ResultSet row = select.executeQuery();
      return row.next() ? row.getString(1) : null;
    }
  }

  /** Runs on the guard's thread, and so has a connection of its own. */
  private void scanIds(Consumer<Long> ids) throws SQLException {
    try (Connection own = DriverManager.getConnection(url);
        Statement statement = own.createStatement()) {
      ResultSet rows = statement.executeQuery("SELECT id FROM products");
      while (rows.next()) {
        ids.accept(rows.getLong(1));
      }
    }
  }

  public static void main(String[] args) throws SQLException, InterruptedException {
    int products = 10_000;
    try (Catalog catalog = new Catalog("jdbc:h2:mem:catalog", products)) {
      catalog.awaitArmed();
      for (long id = 0; id < products; id++) {
        catalog.add(id, "Product " + id);
      }
      // Customers ask for the popular products, while a scraper guesses ids.
      SplittableRandom random = new SplittableRandom(1);
      for (int round = 0; round < 50_000; round++) {
        catalog.find(random.nextLong(500));
        catalog.find(random.nextLong(products, Long.MAX_VALUE));
      }
      CacheGuard.Stats stats = catalog.stats();
      System.out.printf(
          "The guard saved %d queries. The database got %d for products and %d for missing ids.%n",
          stats.avoided(), stats.found(), stats.falsePositives());
    }
  }
}
