package io.bloomkit.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A key-value store of immutable table files, whose reads skip the tables that cannot have the key.
 * It is for one thread, and has no log and no compaction: rows are safe once they are flushed.
 */
public final class LsmStore implements AutoCloseable {
  private static final int MAX_CHARS = 10_000;

  private final Path folder;
  private final int rowsPerTable;
  private final SortedMap<String, String> recent = new TreeMap<>();
  private final Deque<TableFile> newestFirst = new ArrayDeque<>();
  private long tablesSkipped;
  private long tablesSearched;

  LsmStore(Path folder, int rowsPerTable) throws IOException {
    this.folder = folder;
    this.rowsPerTable = rowsPerTable;
    while (Files.exists(nextTable())) {
      newestFirst.push(TableFile.open(nextTable()));
    }
  }

  void put(String key, String value) throws IOException {
    if (key.length() > MAX_CHARS || value.length() > MAX_CHARS) {
      throw new IllegalArgumentException("Keys and values have up to " + MAX_CHARS + " chars.");
    }
    recent.put(key, value);
    if (recent.size() >= rowsPerTable) {
      flush();
    }
  }

  @Nullable String get(String key) throws IOException {
    if (recent.containsKey(key)) {
      return recent.get(key);
    }
    long hash = TableFile.KEYS.hash(key); // once, for any number of filters of any size
    for (TableFile table : newestFirst) {
      if (!table.filter().mightContainHash(hash)) {
        tablesSkipped++;
        continue;
      }
      tablesSearched++;
      String value = table.search(key);
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  private void flush() throws IOException {
    if (!recent.isEmpty()) {
      newestFirst.push(TableFile.write(nextTable(), recent));
      recent.clear();
    }
  }

  private Path nextTable() {
    return folder.resolve(newestFirst.size() + ".table");
  }

  @Override
  public void close() throws IOException {
    flush();
  }

  public static void main(String[] args) throws IOException {
    try (LsmStore store = new LsmStore(Files.createTempDirectory(Path.of(""), "lsm"), 1000)) {
      for (int i = 0; i < 30_000; i++) {
        store.put("key" + i, "value" + i);
      }
      int found = 0;
      for (int i = 0; i < 60_000; i += 30) {
        found += store.get("key" + i) == null ? 0 : 1;
      }
      System.out.printf(
          "Found %d of 2000 keys by searching %d tables. The filters skipped %d.%n",
          found, store.tablesSearched, store.tablesSkipped);
    }
  }
}
