package io.bloomkit.spring;

import io.bloomkit.counting.CacheGuard;
import java.util.Objects;
import java.util.function.IntSupplier;

/**
 * Guards a unique column of a table that you write with SQL, as through JdbcTemplate, jOOQ or
 * MyBatis. Report each insert with {@link #inserted}, and run each delete through {@link #delete}.
 *
 * @param <K> the type of the keys
 */
public class TableGuard<K> extends SpringGuard<K> {
  TableGuard(CacheGuard<K> guard, CacheGuard.KeySource<K> scan) {
    super(guard, scan);
  }

  /**
   * Joins a guard to Spring's transactions.
   *
   * @param guard a local or shared guard that has not been started
   * @param scan reads the column, as {@link CacheGuard.KeySource} describes
   */
  public static <K> TableGuard<K> of(CacheGuard<K> guard, CacheGuard.KeySource<K> scan) {
    return new TableGuard<>(guard, scan);
  }

  /**
   * Runs a delete, and returns its row count. Unless that is 0, the key is stale until the next
   * rebuild: a commit that Spring reports does not prove that the delete has lasted.
   *
   * @param statement deletes the key's row, and gives the row count that the database reported
   */
  public int delete(K key, IntSupplier statement) {
    Objects.requireNonNull(key, "key");
    int rows = statement.getAsInt();
    // A driver that does not know the count gives a negative one.
    guard.delete(key, () -> rows != 0);
    return rows;
  }

  @Override
  boolean mayHaveUnreportedRows() {
    return false;
  }
}
