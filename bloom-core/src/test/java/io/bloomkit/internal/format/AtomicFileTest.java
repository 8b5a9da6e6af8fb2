package io.bloomkit.internal.format;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  @TempDir Path folder;

  @Test
  void write_inAFolderThatCannotBeSynced_succeeds() throws IOException {
    // A zip file system claims POSIX attributes, and refuses to open a folder even for root.
    Map<String, Boolean> options = Map.of("create", true, "enablePosixFileAttributes", true);
    try (FileSystem zip = FileSystems.newFileSystem(folder.resolve("files.zip"), options)) {
      Path inner = Files.createDirectory(zip.getPath("/filters"));
      assertThrows(IOException.class, () -> FileChannel.open(inner).close());
      AtomicFile.write(inner.resolve("file"), out -> out.write(7));
      assertArrayEquals(new byte[] {7}, Files.readAllBytes(inner.resolve("file")));
    }
  }
}
