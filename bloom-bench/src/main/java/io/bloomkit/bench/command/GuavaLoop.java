package io.bloomkit.bench.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.gson.JsonParser;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The baseline: Guava over a BufferedReader and, for a table or JSON Lines, FastCSV or Gson. Unlike
 * {@code bloom build}, it is told the count, and it neither normalises keys nor syncs its file.
 */
final class GuavaLoop {
  private interface Keys {
    /** Gives null at the end. */
    @Nullable String next() throws IOException;
  }

  private GuavaLoop() {}

  /** Takes {@code build KEYS FILTER COUNT} or {@code query KEYS FILTER}. */
  public static void main(String[] args) throws IOException {
    try (InputStream file = Files.newInputStream(Path.of(args[1]))) {
      InputStream bytes = args[1].endsWith(".gz") ? new GZIPInputStream(file, 1 << 16) : file;
      Reader text = new InputStreamReader(bytes, UTF_8);
      Keys keys =
          args[1].endsWith(".csv") ? secondColumn(text) : new BufferedReader(text)::readLine;
      keys = args[1].endsWith(".jsonl") ? userField(keys) : keys;
      if (args[0].equals("build")) {
        build(keys, Path.of(args[2]), Long.parseLong(args[3]));
      } else {
        query(keys, Path.of(args[2]));
      }
    }
  }

  private static Keys secondColumn(Reader table) {
    Iterator<CsvRecord> rows = CsvReader.builder().ofCsvRecord(table).iterator();
    rows.next(); // The header.
    return () -> rows.hasNext() ? rows.next().getField(1) : null;
  }

  private static Keys userField(Keys lines) {
    return () -> {
      String line = lines.next();
      return line == null
          ? null
          : JsonParser.parseString(line).getAsJsonObject().get("user").getAsString();
    };
  }

  private static void build(Keys keys, Path file, long count) throws IOException {
    BloomFilter<String> filter = BloomFilter.create(Funnels.stringFunnel(UTF_8), count, 0.01);
    for (String key = keys.next(); key != null; key = keys.next()) {
      filter.put(key);
    }
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      filter.writeTo(out);
    }
  }

  private static void query(Keys keys, Path file) throws IOException {
    Writer out = new BufferedWriter(new OutputStreamWriter(System.out, UTF_8));
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      BloomFilter<String> filter = BloomFilter.readFrom(in, Funnels.stringFunnel(UTF_8));
      for (String key = keys.next(); key != null; key = keys.next()) {
        out.write(filter.mightContain(key) ? "maybe\t" : "no\t");
        out.write(key);
        out.write('\n');
      }
    }
    out.flush();
  }
}
