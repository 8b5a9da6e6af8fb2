package io.bloomkit.redis.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.redis.internal.wire.Call;
import io.bloomkit.redis.internal.wire.Script;
import io.bloomkit.redis.internal.wire.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/*
 * Lookups and puts go straight to the shards, which may be on many servers, so no single command can
 * switch them all. Instead, the entry records a switch, and every client that reads the entry
 * completes the switch before it uses the new generation. Two generations are therefore never both
 * in use, and a client that dies halfway holds nobody up.
 */

/** The entry in Redis that says which generation of a filter is serving. Thread-safe. */
public final class Catalog {
  private final Transport transport;
  private final FilterName name;
  private final @Nullable FilterType type;

  /** A null type accepts any. */
  public Catalog(Transport transport, FilterName name, @Nullable FilterType type) {
    this.transport = transport;
    this.name = name;
    this.type = type;
  }

  public FilterName name() {
    return name;
  }

  public Transport transport() {
    return transport;
  }

  public Shards live(Generation generation) {
    return Shards.live(transport, name, generation);
  }

  public Shards staged(Generation generation) {
    return Shards.staged(transport, name, generation);
  }

  /** Starts an operation of catalog.lua. */
  public Call operation(String operation) {
    return Script.CATALOG
        .call(operation, name.catalogKey())
        .add(type == null ? new byte[0] : type.encode().getBytes(UTF_8));
  }

  /** Runs an operation. The entry must be {@linkplain #tidy tidied} before its shards are used. */
  public Entry run(Call operation) {
    Entry entry = Entry.decode((List<?>) transport.run(operation), name);
    FilterType found = entry.type();
    if (type != null && found != null && !found.equals(type)) {
      throw new IllegalArgumentException(
          "%s is %s, not %s. Open it as what it is, or drop it first."
              .formatted(name, found.description(), type.description()));
    }
    return entry;
  }

  public Entry read() {
    return tidy(run(operation("read")));
  }

  /** Returns the serving generation's shards, or null if there is none. */
  public @Nullable Shards serving() {
    Generation serving = read().serving();
    return serving == null ? null : live(serving);
  }

  /** Does what the entry says is left to do, and returns the entry as it is then. */
  public Entry tidy(Entry start) {
    Entry entry = start;
    while (!entry.isTidy()) {
      Generation serving = entry.serving();
      Generation previous = entry.previous();
      Generation abandoned = entry.abandoned();
      if (entry.switching() && serving != null) {
        staged(serving).promote(previous == null ? 0 : previous.id());
      }
      if (previous != null) {
        live(previous).delete();
      }
      if (abandoned != null) {
        staged(abandoned).delete();
      }
      entry =
          run(
              operation("tidied")
                  .add(encode(entry.switching() ? serving : null))
                  .add(encode(previous))
                  .add(encode(abandoned)));
    }
    return entry;
  }

  private static byte[] encode(@Nullable Generation generation) {
    return generation == null ? new byte[0] : generation.encode();
  }

  /** Returns whether there was anything to drop. */
  public boolean drop() {
    boolean existed = read().type() != null;
    Entry entry;
    do {
      entry = run(operation("drop"));
      tidy(entry);
    } while (!entry.done());
    return deleteStrays() || existed;
  }

  public void acceptContents() {
    // The error's advice may have been followed since the connections were opened.
    transport.forgetServers();
    Entry entry = read();
    FilterType found = entry.type();
    Generation serving = entry.serving();
    if (found != null && found.isGuard()) {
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

  /**
   * Deletes shards that have outlived their entry. Clients that opened them earlier would go on
   * asking them, and miss every key that is put from now on.
   */
  public boolean deleteStrays() {
    Map<Integer, Long> markers = liveMarkers();
    // Read second, so that a marker that is not serving now will never serve again.
    Generation serving = read().serving();
    List<Call> deletes = new ArrayList<>();
    markers.forEach(
        (shard, marker) -> {
          if (serving == null || marker != serving.id()) {
            deletes.add(
                Script.SHARD.call("delete", name.liveKey(shard)).add(Shards.marker(marker)));
          }
        });
    transport.run(deletes);
    return !deletes.isEmpty();
  }

  /** Finds the live shards of any generation. */
  Map<Integer, Long> liveMarkers() {
    // Without their entry the number of shards is unknown, and eviction leaves gaps of any length.
    int shards = Generation.MAX_SHARDS;
    List<Object> replies =
        transport.run(
            IntStream.range(0, shards).mapToObj(i -> Shards.readMarker(name.liveKey(i))).toList());
    Map<Integer, Long> markers = new HashMap<>();
    for (int shard = 0; shard < shards; shard++) {
      long marker = Shards.markerIn(replies.get(shard));
      if (marker != 0) {
        markers.put(shard, marker);
      }
    }
    return markers;
  }
}
