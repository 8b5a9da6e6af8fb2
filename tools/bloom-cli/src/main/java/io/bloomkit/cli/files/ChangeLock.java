package io.bloomkit.cli.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import io.bloomkit.cli.terminal.Failure;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/*
 * A save replaces the filter file, so the lock is on a file beside it, which its holder deletes. A
 * waiter may therefore win the lock of a deleted file. It finds out by opening the name again: the
 * JVM refuses a second lock exactly if that is the same file. The second channel must then stay
 * open, since closing any channel of a file drops the process's lock on it.
 */

/** Lets one process at a time change a filter file. The system frees it if the process dies. */
final class ChangeLock implements Closeable {
  private static final int CLEAN_UP_SECONDS = 5;
  private static final int MAX_REFUSALS = 100;
  private static final long PAUSE_NANOS = 20_000_000;

  private final Path name;
  private final FileChannel locked;
  private final FileChannel reopened;
  private final CountDownLatch released = new CountDownLatch(1);

  private ChangeLock(Path name, FileChannel locked, FileChannel reopened) {
    this.name = name;
    this.locked = locked;
    this.reopened = reopened;
    Thread holder = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(holder)));
  }

  /** Waits for the lock of a file whose path has no symbolic link. */
  static ChangeLock acquire(Path file) throws IOException {
    Path name = file.resolveSibling("." + file.getFileName() + ".lock");
    while (true) {
      FileChannel locked = open(name);
      locked.lock();
      FileChannel reopened = open(name);
      try {
        reopened.tryLock();
      } catch (OverlappingFileLockException sameFile) {
        return new ChangeLock(name, locked, reopened);
      }
      reopened.close();
      locked.close();
    }
  }

  private static FileChannel open(Path name) throws IOException {
    for (int refusals = 0; ; ) {
      try {
        return FileChannel.open(name, WRITE, NOFOLLOW_LINKS);
      } catch (NoSuchFileException missing) {
        create(name);
      } catch (AccessDeniedException denied) {
        // Another user may have just made the file, and be about to open it to everyone.
        if (++refusals == MAX_REFUSALS) {
          throw new Failure(
              "Cannot open the lock file %s: permission denied. If no other bloom command is"
                  + " changing the filter, delete it.",
              name);
        }
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }

  /** Taking a lock needs the right to write, so every user who can reach the file gets that. */
  private static void create(Path name) throws IOException {
    try {
      Files.createFile(name);
    } catch (FileAlreadyExistsException madeByAnother) {
      return;
    }
    try {
      PosixFileAttributeView view =
          Files.getFileAttributeView(name, PosixFileAttributeView.class, NOFOLLOW_LINKS);
      if (view != null) {
        view.setPermissions(PosixFilePermissions.fromString("rw-rw-rw-"));
      }
    } catch (FileSystemException e) {
      // The file system has no permissions, or another command has used and deleted the file.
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
  public void close() {
    try (locked;
        reopened) {
      Files.deleteIfExists(name);
    } catch (IOException e) {
      // The change is saved and must not be reported as failed. The next one reuses the lock file.
    } finally {
      released.countDown();
    }
  }
}
