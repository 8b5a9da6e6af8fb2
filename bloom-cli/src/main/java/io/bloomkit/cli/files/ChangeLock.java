package io.bloomkit.cli.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/*
 * A save replaces the filter file, so the lock is on a file beside it, which its holder deletes. A
 * waiter may therefore win the lock of a deleted file. It finds out by opening the name again: the
 * JVM refuses a second lock exactly if that is the same file. The second channel must then stay
 * open, since closing any channel of a file drops the process's lock on it.
 */

/** Lets one process at a time change a filter file. The system frees it if the process dies. */
final class ChangeLock implements Closeable {
  private static final int CLEAN_UP_SECONDS = 5;

  private final Path name;
  private final FileChannel locked;
  private final FileChannel witness;
  private final CountDownLatch released = new CountDownLatch(1);

  private ChangeLock(Path name, FileChannel locked, FileChannel witness) {
    this.name = name;
    this.locked = locked;
    this.witness = witness;
    Thread holder = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(holder)));
  }

  /** Waits for the lock of a file whose path has no symbolic link. */
  static ChangeLock acquire(Path file) throws IOException {
    Path name = file.resolveSibling("." + file.getFileName() + ".lock");
    while (true) {
      FileChannel locked = FileChannel.open(name, CREATE, WRITE);
      locked.lock();
      FileChannel witness = FileChannel.open(name, CREATE, WRITE);
      try {
        witness.tryLock();
      } catch (OverlappingFileLockException sameFile) {
        return new ChangeLock(name, locked, witness);
      }
      witness.close();
      locked.close();
    }
  }

  /** On Ctrl-C, makes a save in progress fail, so that it removes its temporary file. */
  private void stop(Thread holder) {
    try {
      if (released.getCount() > 0) {
        holder.interrupt();
        released.await(CLEAN_UP_SECONDS, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() throws IOException {
    try (locked;
        witness) {
      Files.deleteIfExists(name);
    } finally {
      released.countDown();
    }
  }
}
