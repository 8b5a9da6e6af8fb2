package io.bloomkit.interop;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.bloomkit.BloomFilter;
import io.bloomkit.testing.ChildJvm;
import io.bloomkit.testing.Stored;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ForeignFilesTest {
  @TempDir Path folder;

  private Optional<ForeignFilterInfo> info(byte[] bytes) throws IOException {
    return ForeignFilters.info(Files.write(folder.resolve("filter"), bytes));
  }

  @ParameterizedTest
  @CsvSource({
    "GUAVA_32, Guava MURMUR128_MITZ_32, 0",
    "GUAVA_64, Guava MURMUR128_MITZ_64, 0",
    "SPARK_V1, Spark V1, 0",
    "SPARK_V2, Spark V2, -7"
  })
  void infoDescribesTheHeader(Format format, String name, int seed) throws IOException {
    assertEquals(
        Optional.of(new ForeignFilterInfo(name, 7, 9_585_088, seed)),
        info(Originals.file(format, 1_000_000, 0.01)));
  }

  @Test
  void otherFilesAreNotRecognised() throws IOException {
    byte[] own = Stored.bytes(BloomFilter.create(longFunnel(), 10, 0.01));
    byte[] laterSpark = HexFormat.of().parseHex("000000030000000100000001");
    for (byte[] bytes : new byte[][] {own, laterSpark, new byte[64]}) {
      assertEquals(Optional.empty(), info(bytes));
      assertRefused("not a filter of Guava or Spark", () -> Originals.open(bytes, longFunnel()));
    }
    assertEquals(Optional.empty(), info(new byte[0]));
    assertEquals(Optional.empty(), ForeignFilters.info(folder));
  }

  @ParameterizedTest
  @EnumSource
  void exactlyOneFilterIsRead(Format format) throws IOException {
    byte[] file = Originals.file(format, 500_000, 0.01);
    InputStream in = new ByteArrayInputStream(Arrays.copyOf(file, file.length + 5));
    assertArrayEquals(file, Stored.bytes(ForeignFilters.readFrom(in, longFunnel())));
    assertEquals(5, in.available());
  }

  @ParameterizedTest
  @EnumSource
  void wrongLengthsAreRefused(Format format) throws IOException {
    byte[] file = Originals.file(format, 20, 0.1);
    for (int length = 0; length < file.length; length++) {
      byte[] cut = Arrays.copyOf(file, length);
      assertRefused("after " + length + " bytes", () -> Originals.open(cut, longFunnel()));
    }
    for (int length : new int[] {file.length - 1, file.length + 1}) {
      assertRefused(
          file.length + " bytes, but has " + length, () -> info(Arrays.copyOf(file, length)));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "010300000000, of 0 words",
    "0003ffffffff, of -1 words",
    "01037fffffff, of 2147483647 words",
    "000000010000000000000001, of 0 probes",
    "000000017fffffff00000001, of 2147483647 probes",
    "00000002ffffffff0000000000000001, of -1 probes",
    "00000002000000030000000000000000, of 0 words",
    "aced00057372, save it with writeTo"
  })
  void invalidHeadersAreRefusedWithTheirCause(String hex, String cause) {
    byte[] bytes = HexFormat.of().parseHex(hex);
    assertRefused(cause, () -> Originals.open(bytes, longFunnel()));
    assertRefused(cause, () -> info(bytes));
  }

  @Test
  void lyingHeaderCostsLittleMemory() {
    byte[] beyondTheHeap = HexFormat.of().parseHex("01037f000000");
    assertRefused("raise -Xmx", () -> Originals.open(beyondTheHeap, longFunnel()));

    byte[] of512Mebibytes = HexFormat.of().parseHex("010304000000");
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = thread.getCurrentThreadAllocatedBytes();
    assertRefused("truncated", () -> Originals.open(of512Mebibytes, longFunnel()));
    assertTrue(thread.getCurrentThreadAllocatedBytes() - before < 4 << 20);
  }

  @Test
  void runningOutOfHeapHalfwayIsAnIoException() throws Exception {
    String output = ChildJvm.run(FillsTheHeap.class, "-Xmx16m");
    assertTrue(output.contains("raise -Xmx"), output);
  }

  /** Reads a filter that passes the check of its size, since it is exactly as large as the heap. */
  static final class FillsTheHeap {
    public static void main(String[] args) {
      int words = (int) (Runtime.getRuntime().maxMemory() / Long.BYTES);
      InputStream header =
          new ByteArrayInputStream(new ForeignHeader(Format.GUAVA_64, 3, 0, words).toBytes());
      @SuppressWarnings("InputStreamSlowMultibyteRead") // It gives only a few megabytes.
      InputStream zeros =
          new InputStream() {
            @Override
            public int read() {
              return 0;
            }
          };
      try {
        ForeignFilters.readFrom(new SequenceInputStream(header, zeros), longFunnel());
      } catch (IOException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  private static void assertRefused(String cause, Executable call) {
    String message = assertThrows(IOException.class, call).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
