package io.bloomkit.cli.files;

import io.bloomkit.BloomQuery;
import io.bloomkit.cli.terminal.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** A filter file that a command will write. */
public final class Destination {
  /** Makes the new contents. It may read the file, which nobody else changes meanwhile. */
  public interface Change {
    BloomQuery<?> apply() throws IOException;
  }

  private final Path name;
  private final Path real;

  /** Fails now, before any long work, if the file plainly cannot be written. */
  public Destination(Path name) throws IOException {
    this.name = name;
    boolean exists = Files.exists(name);
    real = exists && Files.isRegularFile(name) ? name.toRealPath() : name.toAbsolutePath();
    if (exists && !Files.isRegularFile(name)) {
      throw cannotWrite("it is not a regular file");
    } else if (name.toString().equals("-")) {
      throw cannotWrite("a filter goes to a file, not to standard output");
    } else if (!Files.isDirectory(folder())) {
      throw cannotWrite("its folder does not exist");
    } else if (!Files.isWritable(folder())) {
      throw cannotWrite("its folder is read-only");
    } else if (exists && !Files.isWritable(real)) {
      throw cannotWrite("it is read-only");
    }
  }

  /** Returns whether saving would destroy something. An empty file, as from mktemp, is nothing. */
  public boolean hasContents() throws IOException {
    return Files.exists(real) && Files.size(real) > 0;
  }

  /** Refuses to destroy a file that is not one of bloomkit's filters. */
  public void checkIsFilterOrNew() throws IOException {
    if (hasContents() && !FilterFile.startsAsOwn(real)) {
      throw new Failure(
          "%s exists and is not a bloomkit filter. Give -o another name, or --force to replace it.",
          name);
    }
  }

  public Path folder() {
    return Objects.requireNonNull(real.getParent());
  }

  /** Replaces the file atomically, or leaves it as it was. Returns what was saved. */
  @SuppressWarnings("try") // The lock is held, not used.
  public BloomQuery<?> replace(Change change) throws IOException {
    try (ChangeLock lock = ChangeLock.acquire(real)) {
      BloomQuery<?> filter = change.apply();
      try {
        filter.saveTo(real);
      } catch (IOException e) {
        throw cannotWrite(Failure.reason(e));
      }
      return filter;
    }
  }

  private Failure cannotWrite(String reason) {
    return new Failure("Cannot write %s: %s.", name, reason);
  }
}
