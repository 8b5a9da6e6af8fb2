package io.bloomkit.redis.internal.store;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.FilterOutput;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.layout.PairedLayout;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.redis.SharedFilterException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;

/**
 * One set of shards. Creating, replacing or rebuilding a filter makes a new one.
 *
 * @param id a random odd number, which marks each of its shards
 * @param filled whether it began with the caller's contents, rather than empty
 */
public record Generation(long id, boolean filled, Header header) {
  /** Sizing never makes more, but a file could describe more. */
  static final int MAX_SHARDS = 1 << 15;

  private static final SecureRandom IDS = new SecureRandom();

  static Generation fresh(boolean filled, Header header) {
    return new Generation(IDS.nextLong() | 1, filled, header);
  }

  /** Describes a new table of this size. */
  public static Header header(Variant variant, Funnel<?> funnel, long keys, double fpp, long seed) {
    long capacity = keys == 0 ? 1 : keys;
    return new Header(
            variant,
            funnel.id(),
            seed,
            capacity,
            fpp,
            Sizing.paired(Header.cells(variant), capacity, fpp))
        .madeWith(funnel);
  }

  /** The last byte of a shard's marker changes while the shard has a journal. */
  boolean hasMarker(long marker) {
    return (marker >>> Byte.SIZE) == (id >>> Byte.SIZE);
  }

  public PairedLayout layout() {
    return (PairedLayout) header.layout();
  }

  /** A shard is one segment number of every partition, which holds all words of its keys. */
  public int shards() {
    return layout().segments();
  }

  byte[] encode() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeLong(id);
      out.writeBoolean(filled);
      FilterOutput.start(out, header);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static Generation decode(byte[] bytes, FilterName name) {
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      return new Generation(
          in.readLong(), in.readBoolean(), new FilterInput(in, "Its header").header());
    } catch (IOException e) {
      throw new SharedFilterException(name + " cannot be read. " + e.getMessage(), e);
    }
  }
}
