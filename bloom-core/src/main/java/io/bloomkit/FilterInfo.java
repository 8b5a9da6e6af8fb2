package io.bloomkit;

import io.bloomkit.internal.format.Header;
import java.time.Duration;
import java.util.Optional;

/** What the header of a stored filter says. Immutable. */
public final class FilterInfo {
  /** The kinds of stored filter. */
  public enum Variant {
    /** A {@link StandardBloomFilter}. */
    STANDARD,
    /** A {@code CountingBloomFilter}. */
    COUNTING,
    /** A {@code ScalableBloomFilter}. */
    SCALABLE,
    /** A read-only snapshot of a counting filter. */
    SNAPSHOT,
    /** An {@code ExpiringBloomFilter}. */
    EXPIRING
  }

  private final Header header;

  FilterInfo(Header header) {
    this.header = header;
  }

  /** Returns the kind of filter. */
  public Variant variant() {
    return header.variant();
  }

  /** Returns the {@link Funnel#id} of the funnel that it must be opened with. */
  public String funnelId() {
    return header.funnelId();
  }

  /** Returns the seed. */
  public long seed() {
    return header.seed();
  }

  /**
   * Returns the requested capacity: for a scalable filter the initial one, and for an expiring
   * filter that of one window.
   */
  public long expectedKeys() {
    return header.expectedKeys();
  }

  /** Returns the requested false-positive rate. */
  public double fpp() {
    return header.fpp();
  }

  /** Returns how long an expiring filter keeps its keys. It is empty for the other variants. */
  public Optional<Duration> window() {
    return Optional.ofNullable(header.window()).map(window -> Duration.ofMillis(window.millis()));
  }

  /** Returns the number of stages, which is 1 unless the filter is scalable or expiring. */
  public int stageCount() {
    return header.parts().size();
  }

  /** Returns the size of the bits or counters. */
  public long sizeInBytes() {
    return header.bodyBytes();
  }

  /** Returns the size of the whole stored filter, header included. */
  public long serializedSize() {
    return header.fileBytes();
  }

  @Override
  public String toString() {
    return header.summary();
  }
}
