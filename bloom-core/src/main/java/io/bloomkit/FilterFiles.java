package io.bloomkit;

import io.bloomkit.internal.ReadOnlyFilter;
import io.bloomkit.internal.VariantReader;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.format.StoredTables;
import io.bloomkit.internal.table.FlagTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/**
 * Opens stored filters of any variant. Each method throws an {@link IOException} that names the
 * cause if the data is truncated or damaged, or was written with another funnel.
 */
public final class FilterFiles {
  /** Whether a view reads all of its data once, on opening, to check it. */
  public enum Checksum {
    /** Any damage is refused. */
    VERIFY,
    /** Opening is instant and only the header is checked: a damaged body can lose keys unseen. */
    SKIP
  }

  private FilterFiles() {}

  /** Reads and checks only the header of a file. */
  public static FilterInfo info(Path file) throws IOException {
    return new FilterInfo(FilterInput.readFile(file, FilterInput::header));
  }

  /** Reads and checks only a header, and leaves the stream open just after it. */
  public static FilterInfo info(InputStream in) throws IOException {
    return new FilterInfo(new FilterInput(in).header());
  }

  /**
   * Loads a file onto the heap. The result is a {@link StandardBloomFilter}, a {@code
   * CountingBloomFilter}, a {@code ScalableBloomFilter}, an {@code ExpiringBloomFilter} or, for a
   * snapshot, a plain view. If you know the variant, its own {@code readFrom} needs no cast.
   *
   * @throws IOException also if the variant's module is missing, or the filter does not fit in the
   *     heap
   */
  public static <T> BloomView<T> read(Path file, Funnel<? super T> funnel) throws IOException {
    return FilterInput.readFile(file, in -> read(in, funnel));
  }

  /** As {@link #read(Path, Funnel)}. It reads exactly one filter, and leaves the stream open. */
  public static <T> BloomView<T> read(InputStream in, Funnel<? super T> funnel) throws IOException {
    return read(new FilterInput(in), funnel);
  }

  /**
   * Maps a file of any size and variant as a read-only view that takes no heap, and verifies its
   * checksum. The file may be replaced by {@link BloomQuery#saveTo}, which leaves the view on the
   * old contents, but must not be changed in place. The mapping ends when the view is collected.
   */
  public static <T> BloomView<T> map(Path file, Funnel<? super T> funnel) throws IOException {
    return map(file, funnel, Checksum.VERIFY);
  }

  /** As {@link #map(Path, Funnel)}, with a choice about the checksum. */
  public static <T> BloomView<T> map(Path file, Funnel<? super T> funnel, Checksum checksum)
      throws IOException {
    return new ReadOnlyFilter<>(funnel, StoredTables.map(file, funnel, checksum != Checksum.SKIP));
  }

  /**
   * Returns a read-only view of the filter that starts at the buffer's position, and verifies its
   * checksum. Nothing is copied, so the bytes must not change while the view is in use. The
   * buffer's position, limit and byte order are left alone, and other data may follow the filter.
   */
  public static <T> BloomView<T> wrap(ByteBuffer buffer, Funnel<? super T> funnel)
      throws IOException {
    return wrap(buffer, funnel, Checksum.VERIFY);
  }

  /** As {@link #wrap(ByteBuffer, Funnel)}, with a choice about the checksum. */
  public static <T> BloomView<T> wrap(
      ByteBuffer buffer, Funnel<? super T> funnel, Checksum checksum) throws IOException {
    return new ReadOnlyFilter<>(
        funnel, StoredTables.wrap(buffer, funnel, checksum != Checksum.SKIP));
  }

  private static <T> BloomView<T> read(FilterInput in, Funnel<? super T> funnel)
      throws IOException {
    Header header = in.header(funnel);
    return switch (header.variant()) {
      case STANDARD -> StandardFilter.read(in, funnel);
      case SNAPSHOT -> {
        FlagTable table =
            new FlagTable(header.layout(), header.multiplier(0), in.readSingleTable());
        yield new ReadOnlyFilter<>(funnel, new StoredTables(header, List.of(table), 0));
      }
      default -> VariantReader.find(in).read(in, funnel);
    };
  }
}
