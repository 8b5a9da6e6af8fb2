package io.bloomkit.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class CatalogTest {
  @Test
  void answersAsAMapDoesAcrossRestarts() throws Exception {
    Map<Long, String> model = new HashMap<>();
    SplittableRandom random = new SplittableRandom(1);
    for (int start = 0; start < 3; start++) {
      try (Catalog catalog = new Catalog("jdbc:h2:mem:restarts;DB_CLOSE_DELAY=-1", 100)) {
        catalog.awaitArmed();
        for (int step = 0; step < 1000; step++) {
          long id = random.nextLong(200);
          if (random.nextBoolean()) {
            assertEquals(model.remove(id) != null, catalog.remove(id));
          } else if (model.putIfAbsent(id, "it's " + step) == null) {
            catalog.add(id, model.get(id));
          } else {
            assertThrows(SQLException.class, () -> catalog.add(id, "duplicate"));
          }
          long asked = random.nextLong(200);
          assertEquals(model.get(asked), catalog.find(asked));
        }
      }
    }
  }

  @Test
  void savedQueriesNeverReachTheDatabase() throws Exception {
    String url = "jdbc:h2:mem:counted;QUERY_STATISTICS=TRUE";
    try (Catalog catalog = new Catalog(url, 100);
        Connection database = DriverManager.getConnection(url);
        Statement statement = database.createStatement()) {
      catalog.awaitArmed();
      catalog.add(1, "kettle");
      assertEquals("kettle", catalog.find(1));
      assertEquals("kettle", catalog.find(1));
      assertTrue(catalog.remove(1));
      assertFalse(catalog.remove(1));
      assertNull(catalog.find(1));
      assertNull(catalog.find(2));

      assertEquals(2, catalog.stats().avoided());
      ResultSet selects =
          statement.executeQuery(
              "SELECT execution_count FROM information_schema.query_statistics"
                  + " WHERE sql_statement LIKE 'SELECT name%'");
      assertTrue(selects.next());
      assertEquals(1, selects.getInt(1));
    }
  }

  @Test
  void mainPrintsTheQueriesSaved() throws Throwable {
    long[] figures = Figures.printedBy(() -> Catalog.main(new String[0]));
    assertEquals(50_000, figures[0] + figures[2]);
    assertEquals(500, figures[1]);
    Figures.assertRateAtMost(Catalog.FPP, figures[2], 50_000);
  }
}
