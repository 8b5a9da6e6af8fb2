package io.bloomkit.cli.keys;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Progress;
import io.bloomkit.internal.hash.DistinctHashes;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/*
 * Hashes are split into 256 parts by their top bits. A part collects one block in memory, and full
 * blocks go to one temporary file. Repeats are then found a part at a time, so an exact count of
 * distinct keys takes about a bit of memory for each. On Unix the file has no name once it is open,
 * so not even a killed process leaves it behind.
 */

/** Keeps the hashes of all keys that a command has read. */
public final class HashSpool implements Closeable {
  private static final int BLOCK = 2048;

  private static final int PART_BITS = 8;

  private static final class Part {
    final long[] block = new long[BLOCK];
    int length;
    int[] storedBlocks = new int[1];
    int storedCount;
  }

  private final Path folder;
  private final Progress progress;
  private final Part[] parts = new Part[1 << PART_BITS];
  private final ByteBuffer transfer =
      ByteBuffer.allocateDirect(BLOCK * Long.BYTES).order(ByteOrder.nativeOrder());
  private @Nullable FileChannel file;
  private int fileBlocks;
  private long count;

  /** The folder should be the filter's: the system's temporary one is often memory. */
  public HashSpool(Path folder, Progress progress) {
    this.folder = folder;
    this.progress = progress;
    Arrays.setAll(parts, i -> new Part());
  }

  public void addAll(KeyBatch hashed) {
    for (int i = 0; i < hashed.size(); i++) {
      add(hashed.codes()[i]);
    }
  }

  public void add(long hash) {
    Part part = parts[(int) (hash >>> -PART_BITS)];
    part.block[part.length++] = hash;
    count++;
    if (part.length == BLOCK) {
      store(part);
    }
  }

  private void store(Part part) {
    try {
      if (file == null) {
        file = createFile();
      }
      transfer.clear().asLongBuffer().put(part.block);
      while (transfer.hasRemaining()) {
        file.write(transfer);
      }
    } catch (IOException e) {
      throw new Failure(
          "Cannot keep 8 bytes for each line in a temporary file in %s: %s.",
          folder, Failure.reason(e));
    }
    if (part.storedCount == part.storedBlocks.length) {
      part.storedBlocks = Arrays.copyOf(part.storedBlocks, 2 * part.storedCount);
    }
    part.storedBlocks[part.storedCount++] = fileBlocks++;
    part.length = 0;
  }

  /** As Files.createTempFile, whose secure random numbers take tens of milliseconds to start. */
  private FileChannel createFile() throws IOException {
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path name = folder.resolve(".bloomkit-" + unique + ".tmp");
    Set<OpenOption> options = Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
    return folder.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? FileChannel.open(
            name, options, PosixFilePermissions.asFileAttribute(Set.of(OWNER_READ, OWNER_WRITE)))
        : FileChannel.open(name, options);
  }

  /** Returns the number of hashes, repeats included. */
  public long count() {
    return count;
  }

  /** Passes every hash, as arrays with their lengths in use. */
  public void forEach(String task, ObjIntConsumer<long[]> visitor) throws IOException {
    for (int i = 0; i < parts.length; i++) {
      visit(task, i, visitor);
    }
  }

  /** As {@link #forEach} without the repeats. Returns the number of distinct hashes. */
  public long forEachDistinct(String task, ObjIntConsumer<long[]> visitor) throws IOException {
    DistinctHashes seen = new DistinctHashes();
    long distinct = 0;
    for (int i = 0; i < parts.length; i++) {
      seen.clear();
      visit(task, i, seen::addAll);
      distinct += seen.count();
      seen.forEachBucket(visitor);
    }
    return distinct;
  }

  private void visit(String task, int index, ObjIntConsumer<long[]> visitor) throws IOException {
    progress.update(task, index, parts.length);
    Part part = parts[index];
    if (file != null) {
      long[] block = new long[BLOCK];
      for (int i = 0; i < part.storedCount; i++) {
        load(file, part.storedBlocks[i], block);
        visitor.accept(block, BLOCK);
      }
    }
    visitor.accept(part.block, part.length);
  }

  private void load(FileChannel from, long blockIndex, long[] into) throws IOException {
    transfer.clear();
    while (transfer.hasRemaining()) {
      if (from.read(transfer, blockIndex * transfer.capacity() + transfer.position()) < 0) {
        throw new EOFException("The temporary file in " + folder + " was cut short.");
      }
    }
    transfer.flip().asLongBuffer().get(into);
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
