package io.bloomkit.cli.files;

import io.bloomkit.BloomQuery;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Heap;
import io.bloomkit.interop.ForeignFilterInfo;
import io.bloomkit.interop.ForeignFilters;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A filter that Guava or Spark stored, whose header has been read. */
public record ForeignFile(Path path, ForeignFilterInfo info) {
  private static final String CHOICES =
      "text (UTF-8 strings), long, int, exact (byte arrays), hex (byte arrays written in"
          + " hexadecimal) or chars (Guava's unencodedCharsFunnel)";

  /** The version that starts such a file. To Guava it would mean a filter with no probes. */
  private static final byte[] GO_TOOL_START = {1, 0, 0, 0, 0, 0, 0, 0};

  /** Gives empty for any other file. */
  public static Optional<ForeignFile> open(Path path) throws IOException {
    if (Files.isRegularFile(path) && FilterFile.startsWith(path, GO_TOOL_START)) {
      throw new Failure(
          "%s starts as a filter of DCSO's Go tool, which is also called bloom. bloomkit cannot"
              + " read it: use that tool, or build a filter from the keys.",
          path);
    }
    return ForeignFilters.info(path).map(info -> new ForeignFile(path, info));
  }

  /** Neither library normalises keys, so here no key type does. */
  public KeyType<?> keyType(@Nullable KeyType<?> stated) {
    if (stated == null) {
      throw new Failure(
          "%s is a %s filter, which does not record its key type. Give --keys %s.",
          path, info.format(), CHOICES);
    }
    return switch (stated.name()) {
      case "text" -> KeyType.STRING;
      case "hex" -> KeyType.HEX_BYTES;
      case "string", "long", "int", "exact" -> stated;
      default -> {
        if (stated.name().equals("chars") && info.format().startsWith("Guava")) {
          yield stated;
        }
        throw new Failure(
            "%s is a %s filter, which has no %s keys. Give --keys %s.",
            path, info.format(), stated.name(), CHOICES);
      }
    };
  }

  public <T> BloomQuery<T> load(KeyType<T> type) throws IOException {
    Heap.require(info.bits() / Byte.SIZE);
    try (InputStream in = Files.newInputStream(path)) {
      return ForeignFilters.readFrom(in, type.funnel());
    }
  }
}
