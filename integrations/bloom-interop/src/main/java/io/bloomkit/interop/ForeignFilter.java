package io.bloomkit.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.DefaultSerializer;
import io.bloomkit.BloomFilter;
import io.bloomkit.BloomQuery;
import io.bloomkit.Funnel;
import io.bloomkit.internal.AbstractQuery;
import io.bloomkit.internal.Copyable;
import io.bloomkit.internal.KryoSerializer;
import io.bloomkit.internal.SerializedForm;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.hash.FunnelIds;
import io.bloomkit.internal.layout.ClassicLayout;
import io.bloomkit.internal.layout.Fill;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.internal.table.Batch.Operation;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;

/** Binds a funnel to another library's hashing and bits. */
@DefaultSerializer(KryoSerializer.class)
final class ForeignFilter<T> extends AbstractQuery<T>
    implements BloomFilter<T>, Copyable, Serializable {
  private final ForeignHeader header;
  private final KeyScheme scheme;
  private final ProbeTable table;
  private final boolean intKeys;
  private final boolean longKeys;
  private final boolean byteKeys;
  private final boolean utf8Keys;

  private ForeignFilter(
      Funnel<? super T> funnel, ForeignHeader header, KeyScheme scheme, ProbeTable table) {
    super(funnel);
    this.header = header;
    this.scheme = scheme;
    this.table = table;
    String id = FunnelIds.withoutNames(funnel);
    this.intKeys = id.equals(FunnelIds.INT);
    this.longKeys = FunnelIds.takesLongs(id);
    this.byteKeys = id.equals(FunnelIds.BYTES);
    this.utf8Keys = id.equals(FunnelCheck.UTF_8_STRINGS);
  }

  static <T> ForeignFilter<T> read(FilterInput input, Funnel<? super T> funnel) throws IOException {
    ForeignHeader header = ForeignHeader.read(input);
    if (header == null) {
      throw input.error(
          "is not a filter of Guava or Spark, or its first bytes are damaged."
              + " bloomkit's own files open with FilterFiles.read.");
    }
    KeyScheme scheme = header.scheme();
    FunnelCheck.check(FunnelIds.withoutNames(funnel), scheme);
    return new ForeignFilter<>(funnel, header, scheme, ProbeTable.read(input, header));
  }

  @Override
  public boolean put(T key) {
    return set(probesOf(key));
  }

  @Override
  public boolean putLong(long key) {
    checkLongKeys();
    return set(probesOfLong(key));
  }

  @Override
  public boolean putBytes(byte[] bytes, int offset, int length) {
    return set(probesOfSlice(bytes, offset, length));
  }

  @Override
  public void putLongs(long[] keys, int offset, int length) {
    applyToLongs(Operation.PUT_AND_REPORT, keys, offset, length, null);
  }

  @Override
  public int putLongs(long[] keys, int offset, int length, boolean[] results) {
    return applyToLongs(Operation.PUT_AND_REPORT, keys, offset, length, withRoom(results, length));
  }

  @Override
  public void putEach(Iterable<? extends T> keys) {
    applyToEach(Operation.PUT_AND_REPORT, keys, null);
  }

  @Override
  public int putEach(List<? extends T> keys, boolean[] results) {
    return (int) applyToEach(Operation.PUT_AND_REPORT, keys, withRoom(results, keys.size()));
  }

  @Override
  public boolean mightContain(T key) {
    return test(probesOf(key));
  }

  @Override
  public boolean mightContainLong(long key) {
    checkLongKeys();
    return test(probesOfLong(key));
  }

  @Override
  public boolean mightContainBytes(byte[] bytes, int offset, int length) {
    return test(probesOfSlice(bytes, offset, length));
  }

  @Override
  protected void hashInto(Batch batch, int index, T key) {
    store(probesOf(key), batch, index);
  }

  @Override
  protected void hashLongsIn(Batch batch, int count) {
    for (int i = 0; i < count; i++) {
      store(probesOfLong(batch.hashes[i]), batch, i);
    }
  }

  /** These hashes have 128 bits, so the second half goes into the batch's scratch space. */
  private static void store(Probes probes, Batch batch, int index) {
    batch.hashes[index] = probes.first();
    batch.candidates[index] = probes.step();
  }

  @Override
  protected int apply(Operation operation, Batch batch, int count) {
    return operation == Operation.LOOK_UP
        ? table.findAll(batch.hashes, batch.candidates, count, batch.found, batch.pending)
        : putAndFindNew(batch, count);
  }

  private int putAndFindNew(Batch batch, int count) {
    int fresh = 0;
    for (int i = 0; i < count; i++) {
      batch.found[fresh] = i;
      fresh += table.put(batch.hashes[i], batch.candidates[i]) ? 1 : 0;
    }
    return fresh;
  }

  private boolean set(Probes probes) {
    return table.put(probes.first(), probes.step());
  }

  private boolean test(Probes probes) {
    return table.contains(probes.first(), probes.step());
  }

  /** The commonest keys skip the sink, whose allocation costs as much as the hash. */
  private Probes probesOf(T key) {
    Objects.requireNonNull(key, "key");
    if (longKeys) {
      return probesOfLong(((Number) key).longValue());
    } else if (byteKeys || utf8Keys) {
      byte[] bytes = byteKeys ? (byte[]) key : key.toString().getBytes(UTF_8);
      return scheme.ofBytes(bytes, 0, bytes.length);
    }
    return scheme.of(key, funnel);
  }

  /** A long that no int equals stays a key of its own, as in bloomkit's filters. */
  private Probes probesOfLong(long key) {
    return intKeys && key == (int) key ? scheme.ofInt((int) key) : scheme.ofLong(key);
  }

  private Probes probesOfSlice(byte[] bytes, int offset, int length) {
    checkByteKey(bytes, offset, length);
    return scheme.ofBytes(bytes, offset, length);
  }

  @Override
  public double expectedFpp() {
    double share = (double) probeFill().occupied() / (double) header.reachableBits();
    return Math.pow(Math.min(1, share), header.probes());
  }

  @Override
  public long approximateElementCount() {
    long probes = probeFill().keys();
    return probes == Long.MAX_VALUE ? probes : Math.round((double) probes / header.probes());
  }

  @Override
  public boolean isOverCapacity() {
    // Both libraries round (bits / keys) ln 2 to get the number of probes.
    double mostKeys = (double) header.reachableBits() * Math.log(2) / (header.probes() - 0.5);
    return probeFill().exceeds((long) Math.ceil(mostKeys) * header.probes());
  }

  /** Counts each probe as a key of its own, because Spark allows more of them than a layout. */
  private Fill probeFill() {
    return new Fill(new ClassicLayout(header.reachableBits(), 1), table.countBits());
  }

  @Override
  public long sizeInBytes() {
    return header.bodyBytes();
  }

  @Override
  public long serializedSize() {
    return header.fileBytes();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    out.write(header.toBytes());
    table.writeTo(out);
  }

  @Override
  public BloomFilter<T> copy() {
    return new ForeignFilter<>(funnel, header, scheme, table.copy(header));
  }

  @Override
  public String toString() {
    return "%s filter (m = %s, k = %s)"
        .formatted(header.format().title, header.bits(), header.probes());
  }

  private Object writeReplace() {
    return new Serialized(this);
  }

  private static final class Serialized extends SerializedForm {
    private static final long serialVersionUID = 1;

    Serialized(ForeignFilter<?> filter) {
      super(filter.funnel, filter::writeTo);
    }

    @Override
    protected BloomQuery<?> read(FilterInput in, Funnel<?> funnel) throws IOException {
      return ForeignFilter.read(in, funnel);
    }
  }
}
