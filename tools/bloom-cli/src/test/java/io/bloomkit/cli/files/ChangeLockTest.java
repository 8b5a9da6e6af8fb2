package io.bloomkit.cli.files;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class ChangeLockTest {
  @TempDir Path folder;

  @Test
  @SuppressWarnings("try") // The lock is held, not used.
  void lockFile_isOpenToEveryUserWhateverTheUmask() throws IOException {
    Path name = folder.resolve(".keys.bloom.lock");
    try (ChangeLock lock = ChangeLock.acquire(folder.resolve("keys.bloom"))) {
      assertEquals("rw-rw-rw-", PosixFilePermissions.toString(Files.getPosixFilePermissions(name)));
    }
    assertFalse(Files.exists(name));
  }
}
