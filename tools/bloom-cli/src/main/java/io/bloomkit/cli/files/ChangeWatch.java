package io.bloomkit.cli.files;

import io.bloomkit.cli.terminal.Failure;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/*
 * A mapping shows whatever is written into its file, as by cp, and would then give wrong answers.
 * Renaming another file over it, as a save does, leaves the mapping whole and must not count.
 *
 * Java reads a modification time only by name, so that is compared while the name leads to the same
 * file. The length and the last bytes, which are a filter's checksum, are read through an open
 * channel. They also show a change under another name, or one that restores the time.
 */

/** Finds out whether a filter file has been overwritten while a command reads it. */
public final class ChangeWatch implements Closeable {
  /** Opens the file, and may map it. */
  public interface Opening<F> {
    F run() throws IOException;
  }

  /** Uses the opened file, and calls {@link #check} before it prints what it has read. */
  public interface Use<F> {
    void run(F opened, ChangeWatch watch) throws IOException;
  }

  private final Path path;
  private final BasicFileAttributes attributes;
  private final FileChannel channel;
  private final long size;
  private final long lastBytes;

  private ChangeWatch(Path path) throws IOException {
    this.path = path;
    attributes = FilterFile.attributes(path);
    channel = FileChannel.open(path);
    size = channel.size();
    lastBytes = readLastBytes();
  }

  /** Opens and uses a file. Any error that a change has caused is reported as that change. */
  public static <F> void read(Path path, Opening<F> opening, Use<F> use) throws IOException {
    while (true) {
      try (ChangeWatch watch = new ChangeWatch(path)) {
        try {
          F opened = opening.run();
          // After a save in this short time, the watch could be on another file than the mapping.
          if (watch.isSameFile(FilterFile.attributes(path))) {
            watch.check();
            use.run(opened, watch);
            return;
          }
        } catch (IOException | RuntimeException | InternalError e) {
          // Reading past the end of a truncated mapping throws InternalError.
          watch.check();
          throw e;
        }
      }
    }
  }

  /** Throws unless all that was read so far came from the file as it was. */
  public void check() throws IOException {
    if (channel.size() != size || readLastBytes() != lastBytes || wasWrittenTo()) {
      throw new Failure(
          "%s changed while it was being read. Run the command again. To replace a filter that is"
              + " in use, copy the new one beside it and rename that with mv.",
          path);
    }
  }

  private boolean wasWrittenTo() throws IOException {
    try {
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      return isSameFile(now) && !now.lastModifiedTime().equals(attributes.lastModifiedTime());
    } catch (NoSuchFileException deletedOrMoved) {
      return false;
    }
  }

  private boolean isSameFile(BasicFileAttributes now) {
    return Objects.equals(now.fileKey(), attributes.fileKey());
  }

  private long readLastBytes() throws IOException {
    ByteBuffer last = ByteBuffer.allocate(Long.BYTES);
    channel.read(last, Math.max(0, size - Long.BYTES));
    return last.getLong(0);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
