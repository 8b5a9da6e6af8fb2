package io.bloomkit.redis.internal.store;

import io.bloomkit.internal.format.FilterOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * One generation in the file format, fetched a segment at a time as it is read. Not thread-safe.
 */
final class Download extends InputStream {
  /** The generation has been replaced or lost since the download began. */
  static final class ShardMissing extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final Shards shards;
  private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();
  private final FilterOutput output;
  private ByteBuffer ready = ByteBuffer.allocate(0);
  private int fetched;

  /**
   * Fetches the first segment at once, so that nothing is read of a generation that is long gone.
   */
  Download(Shards shards) throws IOException {
    this.shards = shards;
    this.output = FilterOutput.start(encoded, shards.generation().header());
    fetch();
  }

  private void fetch() throws IOException {
    long[] words = shards.read(fetched++);
    if (words == null) {
      throw new ShardMissing();
    }
    output.writeWords(words, 0, words.length);
    if (fetched == shards.segments()) {
      output.writeChecksum();
    }
    ready = ByteBuffer.wrap(encoded.toByteArray());
    encoded.reset();
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (length > 0 && !ready.hasRemaining()) {
      if (fetched == shards.segments()) {
        return -1;
      }
      fetch();
    }
    int step = Math.min(length, ready.remaining());
    ready.get(bytes, offset, step);
    return step;
  }
}
