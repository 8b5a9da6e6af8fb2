package io.bloomkit.redis.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.redis.internal.wire.Call;
import io.bloomkit.redis.internal.wire.Script;
import io.bloomkit.redis.internal.wire.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol;

/*
 * Lookups and puts go straight to the shards, which may be on many servers, so no single command can
 * switch them all. Instead, the entry records a switch, and every client that reads the entry
 * completes the switch before it uses the new generation. Two generations are therefore never both
 * in use, and a client that dies halfway holds nobody up.
 */

/** The entry in Redis that says which generation of a filter is serving. Thread-safe. */
public final class Catalog {
  /** Eviction is most unlikely to take all of these shards and leave a later one. */
  private static final int FIRST_SHARDS = 16;

  private static final int KEYS_PER_CALL = 1024;

  private final Client client;
  private final Transport transport;
  private final FilterName name;
  private final @Nullable FilterType type;
  private volatile @Nullable Shards lastSeenServing;
  private volatile long lastSeenBypass;

  /** A null type accepts any. */
  public Catalog(Client client, String name, @Nullable FilterType type) {
    this.client = client;
    this.transport = client.transport();
    this.name = new FilterName(name);
    this.type = type;
  }

  public FilterName name() {
    return name;
  }

  public Client client() {
    return client;
  }

  public Shards live(Generation generation) {
    return new Shards(transport, name, generation, true, false);
  }

  public Shards building(Generation generation) {
    return new Shards(transport, name, generation, false, false);
  }

  /** Starts an operation of catalog.lua. */
  public Call operation(String operation) {
    return Script.CATALOG
        .call(operation, name.catalogKey(), name.clientsKey())
        .add(type == null ? new byte[0] : type.encode().getBytes(UTF_8));
  }

  /** Sends an operation. The entry must be {@linkplain #tidy tidied} before its shards are used. */
  public CatalogEntry send(Call operation) {
    return decode(transport.send(operation));
  }

  /** Sends several operations in one round trip. */
  public List<CatalogEntry> send(List<Call> operations) {
    return transport.send(operations).stream().map(this::decode).toList();
  }

  private CatalogEntry decode(Object reply) {
    CatalogEntry entry = CatalogEntry.decode((List<?>) reply, name);
    FilterType found = entry.type();
    if (type != null && found != null && !found.equals(type)) {
      throw new IllegalArgumentException(
          "%s is %s, not %s. Open it as what it is, or drop it first."
              .formatted(name, found.description(), type.description()));
    }
    return entry;
  }

  public CatalogEntry read() {
    return tidy(send(operation("read")));
  }

  /** Returns the serving generation's shards, or null if there is none. */
  public @Nullable Shards serving() {
    Generation serving = read().serving();
    return serving == null ? null : live(serving);
  }

  /** Does what the entry says is left to do, and returns the entry as it is then. */
  public CatalogEntry tidy(CatalogEntry start) {
    CatalogEntry entry = start;
    while (!entry.isTidy()) {
      Generation serving = entry.serving();
      Generation previous = entry.previous();
      Generation abandoned = entry.abandoned();
      if (entry.switching() && serving != null) {
        building(serving).promote(previous == null ? 0 : previous.id());
      }
      if (previous != null) {
        live(previous).delete();
        if (serving != null) {
          new Journals(live(previous), serving).close();
        }
      }
      if (abandoned != null) {
        building(abandoned).delete();
        // After a drop, the generation that had the journals is the previous one.
        Generation journaled = serving != null ? serving : previous;
        if (journaled != null) {
          new Journals(live(journaled), abandoned).close();
        }
      }
      entry =
          send(
              operation("tidied")
                  .add(encode(entry.switching() ? serving : null))
                  .add(encode(previous))
                  .add(encode(abandoned)));
    }
    Generation serving = entry.serving();
    lastSeenBypass = serving == null ? 0 : entry.bypassed();
    lastSeenServing = serving == null ? null : live(serving);
    return entry;
  }

  /** As {@link #serving}, from the last entry that was read and without a round trip. */
  public @Nullable Shards lastSeenServing() {
    return lastSeenServing;
  }

  /** The {@link CatalogEntry#bypassed} that goes with {@link #lastSeenServing}. */
  public long lastSeenBypass() {
    return lastSeenBypass;
  }

  private static byte[] encode(@Nullable Generation generation) {
    return generation == null ? new byte[0] : generation.encode();
  }

  /** Returns whether there was anything to drop. */
  public boolean drop() {
    boolean existed = read().type() != null;
    CatalogEntry entry;
    do {
      entry = send(operation("drop"));
      tidy(entry);
    } while (!entry.done());
    return (hasRemains() && deleteStrays()) || existed;
  }

  public void acceptContents() {
    CatalogEntry entry = read();
    Generation serving = entry.serving();
    if (entry.isOfGuard()) {
      throw new IllegalArgumentException(name + " is a cache guard. Rebuild it instead.");
    } else if (serving == null) {
      throw Losses.missing(name);
    }
    // The entry may have gone back to an earlier generation than some shards.
    deleteStrays();
    if (!live(serving).stamp()) {
      throw Losses.partly(name);
    }
  }

  public void expireAt(long millis) {
    CatalogEntry entry = send(operation("expire").add(millis));
    if (entry.isOfGuard()) {
      throw new IllegalArgumentException(name + " is a cache guard, which cannot expire. Drop it.");
    } else if (!entry.done()) {
      throw Losses.missing(name);
    }
    spreadExpiry(entry);
  }

  /** Gives the entry's expiry to all other keys, and again if another client has changed it. */
  void spreadExpiry(CatalogEntry start) {
    CatalogEntry entry = start;
    for (long spread = 0; entry.expires() != 0 && entry.expires() != spread; entry = read()) {
      spread = entry.expires();
      List<Generation> all =
          Stream.of(entry.next(), entry.serving()).filter(Objects::nonNull).toList();
      // A build has a journal for each shard of the serving generation.
      int shards = all.stream().mapToInt(Generation::shards).max().orElse(0);
      for (Generation generation : all) {
        live(generation).expire(shards, spread);
      }
    }
  }

  /** Makes a generation the serving one if there is no entry, and returns the one that is then. */
  @Nullable Generation restore(Generation generation, long expires) {
    return tidy(send(operation("restore").add(generation.encode()).add(expires))).serving();
  }

  /** Gives the serving generation empty shards in place of those that were evicted. */
  void refill(Generation generation) {
    live(generation).refill();
    CatalogEntry entry = read();
    if (generation.equals(entry.serving())) {
      spreadExpiry(entry);
    } else {
      live(generation).delete();
    }
  }

  /**
   * Deletes shards that have outlived their entry. Clients that opened them earlier would go on
   * asking them, and miss every key that is put from now on.
   */
  public boolean deleteStrays() {
    Map<Integer, Long> markers = liveMarkers(Generation.MAX_SHARDS);
    // Read second, so that a marker that is not serving now will never serve again.
    Generation serving = read().serving();
    List<Call> deletes = new ArrayList<>();
    markers.forEach(
        (shard, marker) -> {
          if (serving == null || !serving.hasMarker(marker)) {
            deletes.add(Shards.script(Script.SHARD, "delete", marker, true, name.liveKey(shard)));
          }
        });
    transport.send(deletes);
    return !deletes.isEmpty();
  }

  /** Whether there are live shards, for a name that has no serving generation. */
  boolean hasRemains() {
    return !liveMarkers(FIRST_SHARDS).isEmpty();
  }

  /** Finds the live shards of any generation among the first {@code shards}. */
  private Map<Integer, Long> liveMarkers(int shards) {
    int[] candidates =
        IntStream.iterate(0, from -> from < shards, from -> from + KEYS_PER_CALL)
            .flatMap(from -> unlessAllAbsent(from, Math.min(shards, from + KEYS_PER_CALL)))
            .toArray();
    List<Object> replies =
        transport.send(
            IntStream.of(candidates).mapToObj(i -> Shards.readMarker(name.liveKey(i))).toList());
    Map<Integer, Long> markers = new HashMap<>();
    for (int i = 0; i < candidates.length; i++) {
      long marker = Shards.markerIn(replies.get(i));
      if (marker != 0) {
        markers.put(candidates[i], marker);
      }
    }
    return markers;
  }

  /** Returns this range of shards, or none if one command can show that they do not exist. */
  private IntStream unlessAllAbsent(int from, int to) {
    if (transport.allowsSeveralShards()) {
      Call exists = Call.of(Protocol.Command.EXISTS, name.liveKey(from));
      IntStream.range(from + 1, to).forEach(shard -> exists.add(name.liveKey(shard)));
      if ((Long) transport.send(exists) == 0) {
        return IntStream.empty();
      }
    }
    return IntStream.range(from, to);
  }
}
