package io.bloomkit.internal.format;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Replaces a file so that a crash at any point leaves the old contents or the new, whole. */
public final class AtomicFile {
  private static final int MAX_LINKS = 40;

  private static final Map<PosixFilePermission, PosixFilePermission> AS_FOR_OTHERS =
      Map.of(GROUP_READ, OTHERS_READ, GROUP_WRITE, OTHERS_WRITE, GROUP_EXECUTE, OTHERS_EXECUTE);

  /** Writes a file's contents. */
  public interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  private AtomicFile() {}

  public static void write(Path file, Contents contents) throws IOException {
    Path target = followLinks(file);
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      throw new FileSystemException(file.toString(), null, "not a regular file");
    }
    Path folder = Objects.requireNonNull(target.getParent());
    if (!Files.isDirectory(folder)) {
      throw new NoSuchFileException(file.toString(), null, "its folder does not exist");
    }
    boolean posix = target.getFileSystem().supportedFileAttributeViews().contains("posix");
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path temporary = folder.resolve(".bloomkit-" + unique + ".tmp");
    try {
      try (FileChannel channel =
          posix && Files.exists(target)
              ? createLike(target, temporary)
              : FileChannel.open(temporary, CREATE_NEW, WRITE)) {
        contents.writeTo(Channels.newOutputStream(channel));
        channel.force(true);
      }
      Files.move(temporary, target, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
    syncFolder(folder);
  }

  /**
   * Makes the rename survive a power cut. Windows, some network file systems and folders that may
   * not be listed refuse this. The file has changed by now, so a refusal is no error: a caller that
   * took the save for failed would make its change a second time.
   */
  private static void syncFolder(Path folder) {
    try (FileChannel channel = FileChannel.open(folder)) {
      channel.force(true);
    } catch (IOException refused) {
      // The system writes the folder in its own time, and until then a crash leaves the old file.
    }
  }

  /** A link must stay a link, also when its target does not exist yet. */
  private static Path followLinks(Path file) throws IOException {
    Path target = file.toAbsolutePath();
    for (int links = 0; Files.isSymbolicLink(target); links++) {
      if (links == MAX_LINKS) {
        throw new FileSystemException(file.toString(), null, "too many symbolic links");
      }
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    return target;
  }

  /** Creates a file that is at no moment readable by more users than the one it will replace. */
  private static FileChannel createLike(Path old, Path file) throws IOException {
    PosixFileAttributes attributes = Files.readAttributes(old, PosixFileAttributes.class);
    FileChannel channel =
        FileChannel.open(
            file,
            Set.of(CREATE_NEW, WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try {
      PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
      keepOwner(view, attributes);
      Set<PosixFilePermission> permissions = new HashSet<>(attributes.permissions());
      if (!view.readAttributes().group().equals(attributes.group())) {
        // The writer's own group gets no more than everyone had.
        AS_FOR_OTHERS.forEach(
            (group, others) -> {
              if (!permissions.contains(others)) {
                permissions.remove(group);
              }
            });
      }
      view.setPermissions(permissions);
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private static void keepOwner(PosixFileAttributeView view, PosixFileAttributes old)
      throws IOException {
    try {
      view.setGroup(old.group());
      view.setOwner(old.owner());
    } catch (FileSystemException notPermitted) {
      // Only a privileged user may give a file away. Anyone else becomes its owner.
    }
  }
}
