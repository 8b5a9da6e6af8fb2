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
import java.util.Arrays;

/** A stored filter of bloomkit's own, whose header has been read. */
public record FilterFile(Path path, FilterInfo info) {
  private static final byte[] OWN_START = {(byte) 0x89, 'B', 'K', 'F'};

  private static final byte[] GZIP_START = {0x1f, (byte) 0x8b};

  public static FilterFile open(Path path) throws IOException {
    if (attributes(path).size() == 0) {
      throw new Failure("%s is empty, not a filter file.", path);
    } else if (startsAsOwn(path)) {
      return new FilterFile(path, FilterFiles.info(path));
    } else if (startsWith(path, GZIP_START)) {
      throw new Failure("%s is packed with gzip. Unpack it first, as with gunzip.", path);
    } else if (ForeignFile.open(path).isPresent()) {
      throw new Failure("%s is a file of Guava or Spark, which only query and info take.", path);
    }
    throw new Failure(
        "%s is not a filter file, or its start is damaged. If it lists keys, make a filter of it"
            + " with bloom build.",
        path);
  }

  /** Refuses anything but a regular file: opening a pipe could wait for ever. */
  static BasicFileAttributes attributes(Path path) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new Failure("%s is a folder, a pipe or a device, not a filter file.", path);
    }
    return attributes;
  }

  static boolean startsAsOwn(Path path) throws IOException {
    return startsWith(path, OWN_START);
  }

  static boolean startsWith(Path path, byte[] start) throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      return Arrays.equals(in.readNBytes(start.length), start);
    }
  }

  /** Returns whether such a filter takes more memory for more keys, and so has no capacity. */
  public static boolean grows(FilterInfo.Variant variant) {
    return variant == FilterInfo.Variant.SCALABLE || variant == FilterInfo.Variant.EXPIRING;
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
    Heap.require(otherBytes + info.sizeInBytes());
    if (FilterFiles.read(path, type.funnel()) instanceof HashedFilter<T> filter) {
      return filter;
    }
    throw new Failure(
        "%s is a read-only snapshot. Change the counting filter that it was taken from.", path);
  }

  /**
   * Refuses a changed copy of this filter that no longer keeps its rate. Count and rate are both
   * estimated from the fill, and a filter at exactly its capacity must pass. So the count may
   * exceed the capacity by its square root, about four times the estimate's noise at 1%. The
   * library's isOverCapacity allows about twice as much, and any filter that fails it is refused
   * too.
   */
  public void checkCapacity(BloomQuery<?> changed, String subject) {
    if (grows(info.variant())) {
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
