package io.bloomkit.examples;

import io.bloomkit.Funnels;
import io.bloomkit.scalable.ScalableBloomFilter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.Statement;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;

/**
 * Tells a sign-up form whether a name is taken, in any case, and asks the database only about names
 * that may be. Nothing else may write to the table.
 */
public final class Usernames implements AutoCloseable {
  static final double FPP = 0.01;

  /** Beyond ASCII, each database has its own idea of case, and the filter must not be stricter. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_]{1,30}");

  private final Connection database;
  private final Path saved;
  private final ScalableBloomFilter<String> taken;
  private final LongAdder queries = new LongAdder();

  Usernames(Path folder) throws SQLException, IOException {
    database = DriverManager.getConnection("jdbc:h2:" + folder.toAbsolutePath().resolve("users"));
    try (Statement statement = database.createStatement()) {
      statement.execute("CREATE TABLE IF NOT EXISTS users (name VARCHAR_IGNORECASE PRIMARY KEY)");
    }
    saved = folder.resolve("users.bloom");
    taken = Files.exists(saved) ? load() : scan();
    // The first sign-up makes the file stale. Without it, a crash leads to a scan.
    Files.deleteIfExists(saved);
  }

  private ScalableBloomFilter<String> load() throws IOException {
    try (InputStream in = Files.newInputStream(saved)) {
      return ScalableBloomFilter.readFrom(in, Funnels.caselessFunnel());
    }
  }

  private ScalableBloomFilter<String> scan() throws SQLException {
    ScalableBloomFilter<String> names =
        ScalableBloomFilter.create(Funnels.caselessFunnel(), 10_000, FPP);
    queries.increment();
    try (Statement statement = database.createStatement()) {
      ResultSet rows = statement.executeQuery("SELECT name FROM users");
      while (rows.next()) {
        names.put(rows.getString(1));
      }
    }
    return names;
  }

  boolean isTaken(String name) throws SQLException {
    if (!taken.mightContain(checked(name))) {
      return false;
    }
    queries.increment();
    try (PreparedStatement select =
        database.prepareStatement("SELECT 1 FROM users WHERE name = ?")) {
      select.setString(1, name);
      return select.executeQuery().next();
    }
  }

  /** Returns false if the name is taken. The primary key decides that, never the filter. */
  boolean register(String name) throws SQLException {
    taken.put(checked(name)); // first, so that a failure leaves only a false positive
    try (PreparedStatement insert = database.prepareStatement("INSERT INTO users VALUES (?)")) {
      insert.setString(1, name);
      return insert.executeUpdate() > 0;
    } catch (SQLIntegrityConstraintViolationException duplicate) {
      return false;
    }
  }

  private static String checked(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("A name has 1 to 30 of A-Z, a-z, 0-9 and _.");
    }
    return name;
  }

  long queries() {
    return queries.sum();
  }

  /** Closes the database first, so that no name can arrive after the filter is saved. */
  @Override
  public void close() throws SQLException, IOException {
    database.close();
    taken.saveTo(saved);
  }

  public static void main(String[] args) throws SQLException, IOException {
    Path folder = Files.createTempDirectory(Path.of(""), "usernames");
    int count = 10_000;
    try (Usernames names = new Usernames(folder)) {
      for (int i = 0; i < count; i++) {
        names.register("User" + i);
      }
    }
    try (Usernames names = new Usernames(folder)) {
      int free = 0;
      for (int i = 0; i < count; i++) {
        free += names.isTaken("Guest" + i) ? 0 : 1;
      }
      System.out.printf("After a restart, %d free names took %d queries.%n", free, names.queries());
      System.out.println("uSeR7 is " + (names.isTaken("uSeR7") ? "taken." : "free."));
    }
  }
}
