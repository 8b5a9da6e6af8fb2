package io.bloomkit;

import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.testing.HeapFilterContract.assertFails;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.FilterFiles.Checksum;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.internal.format.AtomicFile;
import io.bloomkit.internal.format.FilterOutput;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.testing.ChildJvm;
import io.bloomkit.testing.KeyShape;
import io.bloomkit.testing.Rates;
import io.bloomkit.testing.Stored;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.SequenceInputStream;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FilterFilesTest {
  @TempDir Path folder;
  private Path file;
  private final StandardBloomFilter<Long> filter =
      StandardBloomFilter.create(longFunnel(), Shape.of(1000, 1e-4), 5);

  @BeforeEach
  void save() throws IOException {
    filter.putEach(Rates.keys(KeyShape.SEQUENTIAL, 0, 1000));
    file = folder.resolve("ids.bloom");
    filter.saveTo(file);
  }

  @Test
  void headerTellsWhatTheFileHolds() throws IOException {
    for (FilterInfo info :
        List.of(FilterFiles.info(file), FilterFiles.info(Stored.stream(filter)))) {
      assertEquals(
          List.of(FilterInfo.Variant.STANDARD, "long", 5L, 1000L, 1e-4, 1),
          List.of(
              info.variant(),
              info.funnelId(),
              info.seed(),
              info.expectedKeys(),
              info.fpp(),
              info.stageCount()));
      assertEquals(filter.sizeInBytes(), info.sizeInBytes());
      assertEquals(Files.size(file), info.serializedSize());
    }
  }

  @Test
  void fileOpensOnTheHeapAndMapped() throws IOException {
    assertArrayEquals(Stored.bytes(filter), Stored.bytes(FilterFiles.read(file, longFunnel())));
    BloomView<Long> view = FilterFiles.map(file, longFunnel());
    assertEquals(1000, Rates.hits(view, KeyShape.SEQUENTIAL, 0, 1000));
    assertFails("ids.bloom holds long keys", () -> FilterFiles.map(file, Funnels.textFunnel()));
  }

  @Test
  void bufferIsReadAtAnyOffsetAndLeftAlone() throws IOException {
    byte[] bytes = Stored.bytes(filter);
    for (ByteBuffer buffer : List.of(ByteBuffer.allocate(9999), ByteBuffer.allocateDirect(9999))) {
      buffer.put(13, bytes).position(13).limit(9000);
      BloomView<Long> view = FilterFiles.wrap(buffer.asReadOnlyBuffer(), longFunnel());
      FilterFiles.wrap(buffer, longFunnel());
      assertEquals(List.of(13, 9000), List.of(buffer.position(), buffer.limit()));
      assertEquals(ByteOrder.BIG_ENDIAN, buffer.order());
      assertEquals(1000, Rates.hits(view, KeyShape.SEQUENTIAL, 0, 1000));
      assertFails("holds long keys", () -> FilterFiles.wrap(buffer, Funnels.textFunnel()));
    }
  }

  @Test
  void checksumIsVerifiedUnlessSkipped() throws IOException {
    byte[] bytes = Stored.bytes(filter);
    bytes[500] ^= 1;
    Files.write(file, bytes);
    assertFails("damaged", () -> FilterFiles.map(file, longFunnel()));
    assertFails("damaged", () -> FilterFiles.read(file, longFunnel()));
    assertEquals(
        filter.sizeInBytes(), FilterFiles.map(file, longFunnel(), Checksum.SKIP).sizeInBytes());
    assertEquals(
        filter.sizeInBytes(),
        FilterFiles.wrap(ByteBuffer.wrap(bytes), longFunnel(), Checksum.SKIP).sizeInBytes());
  }

  @Test
  void fileOfTheWrongLengthIsRefused() throws IOException {
    byte[] bytes = Stored.bytes(filter);
    Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));
    assertFails("truncated", () -> FilterFiles.map(file, longFunnel(), Checksum.SKIP));
    assertFails("truncated", () -> FilterFiles.info(file));
    Files.write(file, Arrays.copyOf(bytes, bytes.length + 1));
    assertFails("1 bytes after the end", () -> FilterFiles.read(file, longFunnel()));
    Files.write(file, new byte[0]);
    assertFails("truncated", () -> FilterFiles.map(file, longFunnel()));
    assertFails("folder", () -> FilterFiles.info(folder));
  }

  @Test
  void otherVariantNamesItsModuleAndItsReader() {
    byte[] counting = Stored.bytes(BloomFilter.create(longFunnel(), 1000, 0.1));
    counting[6] = 2;
    Stored.repairChecksums(counting);
    assertFails(
        "io.bloomkit:bloom-counting",
        () -> FilterFiles.read(new ByteArrayInputStream(counting), longFunnel()));
    assertFails(
        "CountingBloomFilter.readFrom",
        () -> BloomFilter.readFrom(new ByteArrayInputStream(counting), longFunnel()));
  }

  @Test
  void failedSaveLeavesTheOldFileAndNothingElse() throws IOException {
    assertFails(
        "No space left",
        () ->
            AtomicFile.write(
                file,
                out -> {
                  out.write(new byte[100]);
                  throw new IOException("No space left on device");
                }));
    assertArrayEquals(Stored.bytes(filter), Files.readAllBytes(file));
    try (Stream<Path> files = Files.list(folder)) {
      assertEquals(List.of(file), files.toList());
    }
    assertFails("not a regular file", () -> filter.saveTo(folder));
    assertFails("folder does not exist", () -> filter.saveTo(folder.resolve("no/such")));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void saveKeepsLinksPermissionsAndOpenViews() throws IOException {
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), file.getFileName());
    BloomView<Long> old = FilterFiles.map(file, longFunnel());
    filter.clear();
    filter.saveTo(link);
    assertTrue(Files.isSymbolicLink(link));
    assertEquals("rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    assertFalse(FilterFiles.map(file, longFunnel()).mightContain(1L));
    assertTrue(old.mightContain(1L));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS) // The file must be sparse.
  void mappedViewReachesPastFourGibibytes() throws IOException {
    Shape shape = Shape.of(2_000_000_000L, 1e-4);
    Layout layout = shape.layout();
    byte[] header = header(shape);
    long multiplier = Hashes.multiplier(0, 0);
    long inverse = BigInteger.valueOf(multiplier).modInverse(BigInteger.TWO.pow(64)).longValue();
    long startOfSecondGibibyte =
        inverse * Sizing.smallest(0, Long.MAX_VALUE, spread -> layout.word(spread, 0) >= 1 << 27);
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.write(header);
      sparse.setLength(header.length + layout.bytes() + 4);
      for (long key = 0; key <= 50; key++) {
        long spread = (key < 50 ? Hashes.ofLong(key) : startOfSecondGibibyte) * multiplier;
        for (int probe = 0; probe < layout.probes(); probe++) {
          sparse.seek(header.length + 8L * layout.word(spread, probe));
          sparse.write(
              ByteBuffer.allocate(8)
                  .order(LITTLE_ENDIAN)
                  .putLong(layout.mask(spread, probe))
                  .array());
        }
      }
    }
    BloomView<Long> view = FilterFiles.map(file, longFunnel(), Checksum.SKIP);
    assertTrue(view.sizeInBytes() > 1L << 32);
    assertTrue(view.mightContainHash(startOfSecondGibibyte));
    assertEquals(50, Rates.hits(view, KeyShape.SEQUENTIAL, 0, 50));
    assertEquals(0, Rates.hits(view, KeyShape.SEQUENTIAL, 50, 20));
  }

  private static byte[] header(Shape shape) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    FilterOutput.start(
        out, new Header(Variant.STANDARD, "long", 0, shape.expectedKeys(), 0.01, shape.layout()));
    return out.toByteArray();
  }

  @Test
  void hugeClaimIsRefusedOnASmallHeapWithoutRunningOutOfMemory() throws Exception {
    List<String> lines =
        ChildJvm.run(HugeClaims.class, "-Xmx64m", "-XX:+ExitOnOutOfMemoryError").lines().toList();
    assertEquals(3, lines.size());
    assertTrue(lines.get(0).contains("do not fit in this heap"), lines.get(0));
    assertTrue(lines.get(1).contains("do not fit in this heap"), lines.get(1));
    assertTrue(lines.get(2).contains("truncated"), lines.get(2));
  }

  static final class HugeClaims {
    public static void main(String[] args) throws IOException {
      for (long megabytes : new long[] {16_000, 100, 60}) {
        InputStream in =
            new SequenceInputStream(
                new ByteArrayInputStream(header(Shape.ofBytes(1_000_000, megabytes << 20))),
                new ByteArrayInputStream(new byte[1 << 20]));
        try {
          BloomFilter.readFrom(in, longFunnel());
        } catch (IOException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }

  /** Reflection stands in for the code in files.md, since this test is compiled for JDK 17. */
  @Test
  @EnabledForJreRange(min = JRE.JAVA_22)
  void viewOverAnArenaFreesItsFileWhenTheArenaCloses(@TempDir Path own) throws Exception {
    Path file = own.resolve("table.bloom");
    BloomFilter<Long> filter = BloomFilter.create(Funnels.longFunnel(), 1000, 0.01);
    filter.put(1L);
    filter.saveTo(file);
    Class<?> arenas = Class.forName("java.lang.foreign.Arena");
    BloomView<Long> view;
    try (AutoCloseable arena = (AutoCloseable) arenas.getMethod("ofShared").invoke(null)) {
      try (FileChannel channel = FileChannel.open(file)) {
        Method map =
            FileChannel.class.getMethod(
                "map", FileChannel.MapMode.class, long.class, long.class, arenas);
        Object segment =
            map.invoke(channel, FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
        view =
            FilterFiles.wrap(
                (ByteBuffer) map.getReturnType().getMethod("asByteBuffer").invoke(segment),
                Funnels.longFunnel());
      }
      assertTrue(view.mightContain(1L));
      assertEquals(OS.LINUX.isCurrentOs(), isMappedOnLinux(file));
    }
    assertFalse(isMappedOnLinux(file));
    assertThrows(IllegalStateException.class, () -> view.mightContain(1L));
    assertThrows(
        IllegalStateException.class, () -> view.mightContainEach(List.of(1L), new boolean[1]));
  }

  private static boolean isMappedOnLinux(Path file) throws IOException {
    return OS.LINUX.isCurrentOs()
        && Files.readString(Path.of("/proc/self/maps")).contains(file.toString());
  }
}
