package io.bloomkit.interop;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnel;
import io.bloomkit.internal.format.FilterInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;

/**
 * Opens the filters that Guava's and Spark's {@code BloomFilter.writeTo} wrote: both of Guava's
 * strategies, and Spark's V1 and V2. Every method is thread-safe.
 *
 * <p><b>These files record no key type and have no checksum.</b> A funnel that differs from the
 * writer's, or damage to the bits, loses keys with no error. After opening a file, look up a few
 * keys that it is known to hold.
 */
public final class ForeignFilters {
  private ForeignFilters() {}

  /**
   * Reads exactly one filter, and leaves the stream open. Memory is allocated as the data arrives.
   *
   * <p>The result answers as the original does, takes more keys, and writes the same format back.
   * It is thread-safe, and when threads race to put the same key, at most one of them gets true. It
   * is serializable if its funnel is. The file does not record a capacity, so {@code
   * isOverCapacity} takes the largest one for which the writer would have chosen this size and
   * number of probes.
   *
   * @param funnel for Guava, one that puts what the original funnel put: fields are joined with
   *     nothing between them, as Guava joins them. For Spark, one that puts a single whole number,
   *     UTF-8 string or byte array; a custom funnel that puts anything else makes the call that was
   *     given the key throw {@link IllegalArgumentException}.
   * @throws IOException if the data is in neither format, has an invalid header, is truncated, or
   *     does not fit in the heap
   * @throws IllegalArgumentException for a built-in funnel that would miss stored keys, named or
   *     not: the text, caseless, column and hex funnels, which normalise keys where the writer did
   *     not, and for Spark the funnels of UUIDs, sequences and text other than UTF-8. For strings,
   *     use {@code stringFunnel(UTF_8)}, or {@code byteArrayFunnel()} on their UTF-8 bytes.
   */
  public static <T> BloomFilter<T> readFrom(InputStream in, Funnel<? super T> funnel)
      throws IOException {
    return ForeignFilter.read(new FilterInput(in), Objects.requireNonNull(funnel, "funnel"));
  }

  /**
   * Describes a file from its header, which needs no funnel. Returns empty unless it is a regular
   * file that starts as Guava's and Spark's do; bloomkit's own files never do.
   *
   * @throws IOException if the file starts so but its header is invalid or disagrees with its
   *     length, or if it is a Java-serialized object
   */
  public static Optional<ForeignFilterInfo> info(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    // Looking into a pipe would take its first bytes from the next reader.
    if (!attributes.isRegularFile() || attributes.size() < ForeignHeader.LEAD_BYTES) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(file)) {
      FilterInput input = new FilterInput(in, file.toString());
      ForeignHeader header = ForeignHeader.read(input);
      if (header == null) {
        return Optional.empty();
      }
      if (header.fileBytes() != attributes.size()) {
        throw input.error(
            "is damaged or not a filter: it starts as a %s filter of %s bytes, but has %s."
                .formatted(header.format().title, header.fileBytes(), attributes.size()));
      }
      return Optional.of(header.info());
    }
  }
}
