package io.bloomkit.bench.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.zip.GZIPOutputStream;

/** A kind of key file, and the key type that reads it. */
enum Sample {
  TEXT("text", ".txt", number -> "user" + number),
  ACCENTED("text", ".txt", number -> "usér" + number),
  CASELESS("caseless", ".txt", number -> "User" + number),
  EXACT("exact", ".txt", number -> "user" + number),
  LONG("long", ".txt", Long::toString),
  HEX("hex", ".txt", number -> digest(number) + ":" + number % 100),
  GZIP("text", ".txt.gz", number -> "user" + number),
  CSV("text", ".csv", number -> number + ",user" + number + ",Leeds," + number % 100),
  /** Every cell is in quotes, as some exports write them. */
  QUOTED("text", ".csv", number -> "\"" + number + "\",\"user" + number + "\",\"Leeds, UK\",\"7\""),
  /** Every row has a doubled quote. */
  ESCAPED("text", ".csv", number -> number + ",user" + number + ",\"24\"\" wide\",7"),
  JSONL(
      "text",
      ".jsonl",
      number -> "{\"id\":" + number + ",\"user\":\"user" + number + "\",\"town\":\"Leeds\"}");

  /** The name of the second column or field, which holds the keys. */
  private static final String KEY_COLUMN = "user";

  final String keyType;
  private final String extension;

  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  final LongFunction<String> line;

  Sample(String keyType, String extension, LongFunction<String> line) {
    this.keyType = keyType;
    this.extension = extension;
    this.line = line;
  }

  private static String digest(long number) {
    byte[] sha1Sized = new byte[20];
    new SplittableRandom(number).nextBytes(sha1Sized);
    return HexFormat.of().withUpperCase().formatHex(sha1Sized);
  }

  private boolean isTable() {
    return extension.equals(".csv");
  }

  /** Returns the options that bloom needs to read such a file. */
  List<String> options() {
    return isTable() || this == JSONL ? List.of("--column", KEY_COLUMN) : List.of();
  }

  /** Writes the lines for every {@code step}th number, and returns the file. */
  String write(Path folder, String name, int lines, long step) throws IOException {
    Path file = folder.resolve(name + extension);
    try (OutputStream raw = Files.newOutputStream(file);
        OutputStream bytes = this == GZIP ? new GZIPOutputStream(raw, 1 << 16) : raw;
        Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8))) {
      if (isTable()) {
        out.write("id," + KEY_COLUMN + ",note,score\n");
      }
      for (int i = 0; i < lines; i++) {
        out.write(line.apply(i * step) + "\n");
      }
    }
    return file.toString();
  }
}
