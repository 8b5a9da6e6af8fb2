package io.bloomkit.cli.files;

import io.bloomkit.BloomQuery;
import io.bloomkit.FilterFiles;
import io.bloomkit.FilterInfo;
import io.bloomkit.HashedFilter;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Heap;
import io.bloomkit.cli.terminal.Quantities;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;

/** A stored filter of bloomkit's own, whose header has been read. */
public record FilterFile(Path path, FilterInfo info) {
  private static final int OWN_FIRST_BYTE = 0x89;

  public static FilterFile open(Path path) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new Failure("%s is a folder, a pipe or a device, not a filter file.", path);
    } else if (attributes.size() == 0) {
      throw new Failure("%s is empty, not a filter file.", path);
    } else if (startsAsOwn(path)) {
      return new FilterFile(path, FilterFiles.info(path));
    } else if (ForeignFile.open(path).isPresent()) {
      throw new Failure("%s is a file of Guava or Spark, which only query and info take.", path);
    }
    throw new Failure(
        "%s is not a filter file, or its start is damaged. If it lists keys, make a filter of it"
            + " with bloom build.",
        path);
  }

  private static boolean startsAsOwn(Path path) throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      return in.read() == OWN_FIRST_BYTE;
    }
  }

  public String variant() {
    return info.variant().name().toLowerCase(Locale.ROOT);
  }

  public KeyType<?> keyType() {
    KeyType<?> type = KeyType.ofFunnel(info.funnelId());
    if (type == null) {
      throw new Failure(
          "%s was made with the funnel '%s', so only a program that has that funnel can use keys"
              + " with it.",
          path, info.funnelId());
    }
    return type;
  }

  /** For work that hashes no key, and so needs only the identity of a custom funnel. */
  public KeyType<?> anyKeyType() {
    KeyType<?> type = KeyType.ofFunnel(info.funnelId());
    return type == null ? KeyType.opaque(info.funnelId()) : type;
  }

  /** Loads the filter for a change, while other filters take {@code otherBytes} of the heap. */
  public <T> HashedFilter<T> load(KeyType<T> type, long otherBytes) throws IOException {
    long bytes = otherBytes + info.sizeInBytes();
    if (Heap.allocate(bytes, () -> FilterFiles.read(path, type.funnel()))
        instanceof HashedFilter<T> filter) {
      return filter;
    }
    throw new Failure(
        "%s is a read-only snapshot. Change the counting filter that it was taken from.", path);
  }

  /**
   * Refuses a changed copy of this filter that no longer keeps its rate. A filter does not record
   * its count, and a fill to exactly the capacity must pass, so the estimate is allowed its noise.
   * At 1% that is a quarter of the root of the count; isOverCapacity alone allows twice the root.
   */
  public void checkCapacity(BloomQuery<?> changed, String subject) {
    if (info.variant() == FilterInfo.Variant.SCALABLE) {
      return;
    }
    long keys = changed.approximateElementCount();
    boolean pastNoise =
        (double) (keys - info.expectedKeys()) > Math.sqrt((double) info.expectedKeys());
    if ((pastNoise && changed.expectedFpp() > info.fpp()) || changed.isOverCapacity()) {
      throw new Failure(
          "%s would hold %s, but is sized for %s: its rate would be %s, not %s. Nothing was"
              + " written. Build again from the keys with a larger --expected, or from all of them"
              + " with --variant scalable, which grows.",
          subject,
          keys == Long.MAX_VALUE
              ? "too many keys to count"
              : "about " + Quantities.formatKeys(keys),
          Quantities.formatCount(info.expectedKeys()),
          Quantities.formatRate(changed.expectedFpp()),
          Quantities.formatRate(info.fpp()));
    }
  }
}
