package io.bloomkit.testing;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.bloomkit.BloomQuery;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;

/** Filters as bytes. */
public final class Stored {
  private Stored() {}

  public static byte[] bytes(BloomQuery<?> filter) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      filter.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  public static InputStream stream(BloomQuery<?> filter) {
    return new ByteArrayInputStream(bytes(filter));
  }

  public static byte[] resource(Class<?> owner, String name) throws IOException {
    try (InputStream in = owner.getResourceAsStream(name)) {
      return (name.endsWith(".gz") ? new GZIPInputStream(in) : in).readAllBytes();
    }
  }

  public static byte[] serialize(Object object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }

  public static Object deserialize(byte[] bytes) throws IOException, ClassNotFoundException {
    return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
  }

  /**
   * Rewrites the checksums of changed bytes, as far as they go, so that a reader gets past them.
   */
  public static byte[] repairChecksums(byte[] file) {
    ByteBuffer bytes = ByteBuffer.wrap(file).order(LITTLE_ENDIAN);
    if (file.length < 64) {
      return file;
    }
    long descriptor = file[6] == 5 ? 40 : 24;
    long headerEnd =
        64 + ((bytes.getInt(56) + descriptor * Byte.toUnsignedInt(file[7]) + 4 + 63) & -64);
    CRC32C checksum = new CRC32C();
    int start = 0;
    for (long end : new long[] {64, headerEnd, file.length}) {
      if (end > file.length || end - 4 < start) {
        break;
      }
      checksum.update(file, start, (int) end - 4 - start);
      bytes.putInt((int) end - 4, (int) checksum.getValue());
      start = (int) end;
    }
    return file;
  }
}
