package io.bloomkit.spring;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.Funnels;
import io.bloomkit.counting.CacheGuard;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.TransactionTemplate;

/** What the tests share. They use H2, unless {@code -Ddatabase.url} names an empty database. */
final class Database {
  private Database() {}

  static DataSource open(String name) {
    return new DriverManagerDataSource(url(name));
  }

  static String url(String name) {
    return System.getProperty("database.url", "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1");
  }

  /** Its rate is so low that no test meets a false positive by chance. */
  static CacheGuard<Long> exactGuard() {
    return CacheGuard.create(Funnels.longFunnel(), 10_000, 1e-9);
  }

  static TransactionTemplate template(PlatformTransactionManager manager, Propagation propagation) {
    TransactionTemplate template = new TransactionTemplate(manager);
    template.setPropagationBehavior(propagation.value());
    return template;
  }

  /** Asserts which of the keys an armed guard lets through. */
  static void assertPasses(SpringGuard<Long> guard, List<Long> expected, Long... keys) {
    assertEquals(CacheGuard.State.ARMED, guard.stats().state());
    assertEquals(expected, List.of(keys).stream().filter(guard::mightExist).toList());
  }
}
