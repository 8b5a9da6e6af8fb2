package io.bloomkit.bench.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The baseline: a BufferedReader and Guava. Unlike {@code bloom build}, it is told the count, and
 * it neither normalises keys nor syncs its file.
 */
final class GuavaLoop {
  private GuavaLoop() {}

  /** Takes {@code build KEYS FILTER COUNT} or {@code query KEYS FILTER}. */
  public static void main(String[] args) throws IOException {
    try (BufferedReader keys = Files.newBufferedReader(Path.of(args[1]))) {
      if (args[0].equals("build")) {
        build(keys, Path.of(args[2]), Long.parseLong(args[3]));
      } else {
        query(keys, Path.of(args[2]));
      }
    }
  }

  private static void build(BufferedReader keys, Path file, long count) throws IOException {
    BloomFilter<String> filter = BloomFilter.create(Funnels.stringFunnel(UTF_8), count, 0.01);
    for (String key = keys.readLine(); key != null; key = keys.readLine()) {
      filter.put(key);
    }
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      filter.writeTo(out);
    }
  }

  private static void query(BufferedReader keys, Path file) throws IOException {
    Writer out = new BufferedWriter(new OutputStreamWriter(System.out, UTF_8));
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      BloomFilter<String> filter = BloomFilter.readFrom(in, Funnels.stringFunnel(UTF_8));
      for (String key = keys.readLine(); key != null; key = keys.readLine()) {
        out.write(filter.mightContain(key) ? "maybe\t" : "no\t");
        out.write(key);
        out.write('\n');
      }
    }
    out.flush();
  }
}
