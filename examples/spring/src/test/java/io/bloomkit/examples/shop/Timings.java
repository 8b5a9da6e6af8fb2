package io.bloomkit.examples.shop;

import io.bloomkit.redis.Server;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * Times the repository without a guard, with a local one and with a shared one, in alternation.
 * Each has a schema of its own in the PostgreSQL that {@code -Ddatabase.url} names.
 */
public final class Timings {
  private static final int WARM_UP_ROUNDS = 15;
  private static final int ROUNDS = 21;

  private static int names;

  private Timings() {}

  public static void main(String[] args) throws Exception {
    try (Server redis = new Server();
        Instance none = start("unguarded", "--bloomkit.guard.enabled=false");
        Instance local = start("local_guard", "--bloomkit.guard.store=local");
        Instance shared =
            start(
                "shared_guard",
                "--bloomkit.guard.store=redis",
                "--spring.data.redis.port=" + redis.port)) {
      List<Instance> shops = List.of(none, local, shared);
      for (Instance shop : shops) {
        shop.accounts().save(new Account("known"));
        shop.accounts().saveAll(Stream.generate(Timings::account).limit(100_000).toList());
      }
      System.out.println("| µs | No guard | Local guard | Shared guard |");
      time(
          "A miss, in a flood",
          shops,
          5000,
          accounts -> accounts.existsByUsername("guess" + names++));
      time("A hit", shops, 1000, accounts -> accounts.existsByUsername("known"));
      time("`save`", shops, 200, accounts -> accounts.save(account()));
      time(
          "`saveAll` of 1,000 rows",
          shops,
          1,
          accounts -> accounts.saveAll(Stream.generate(Timings::account).limit(1000).toList()));
    }
  }

  private static Instance start(String schema, String... settings) {
    String url = System.getProperty("database.url");
    new JdbcTemplate(new DriverManagerDataSource(url))
        .execute("DROP SCHEMA IF EXISTS %s CASCADE; CREATE SCHEMA %s".formatted(schema, schema));
    return Instance.start(
        Stream.concat(Stream.of(settings), Stream.of("--spring.datasource.hikari.schema=" + schema))
            .toArray(String[]::new));
  }

  private static Account account() {
    return new Account("user" + names++);
  }

  private static void time(String what, List<Instance> shops, int calls, Consumer<Accounts> call)
      throws InterruptedException {
    Map<Instance, List<Double>> micros = new LinkedHashMap<>();
    for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
      for (Instance shop : shops) {
        shop.awaitArmed();
        Accounts accounts = shop.accounts();
        long start = System.nanoTime();
        for (int i = 0; i < calls; i++) {
          call.accept(accounts);
        }
        micros
            .computeIfAbsent(shop, unused -> new ArrayList<>())
            .add((System.nanoTime() - start) / 1e3 / calls);
      }
    }
    System.out.print("| " + what + " |");
    for (List<Double> rounds : micros.values()) {
      System.out.printf(
          " %,.1f |", rounds.stream().skip(WARM_UP_ROUNDS).sorted().toList().get(ROUNDS / 2));
    }
    System.out.println();
  }
}
