package io.bloomkit.redis.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bloomkit.redis.SharedFilterException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/*
 * A server that has restarted, been promoted, or copied another's data may lack writes that were
 * acknowledged, and nothing in the data shows it. So a shard carries the stamp of the term in which
 * it was written, and answers only in that term. The stamp is in the shard, so that it goes back in
 * time, and moves between nodes, together with the words that it vouches for.
 *
 * No one field of INFO names a term. run_id survives a demotion and the resync that follows.
 * master_replid changes at every restart and promotion, but also when a first replica attaches or
 * the last has long been gone, which loses nothing. So a stamp has two halves, and either will do:
 *
 *   low   run_id and master_replid
 *   high  run_id and the counts of what the server has loaded or received as a replica. This half
 *         counts only if no promotion is on record, since CONFIG RESETSTAT clears one of the counts.
 */

/** A stretch of time in which one server is a primary, and its data changes only by commands. */
public final class Term {
  private static final int HALF = Integer.BYTES;
  private static final int RUN_ID_BYTES = 7;

  private final String replicationId;
  private final boolean clusterNode;
  private final long stamp;
  private final boolean highHalfCounts;

  /** Release 1.0.0 stamped with run_id alone, which names a term if there has been only one. */
  private final boolean runIdCounts;

  private final long runId;
  private final byte[] encoded;

  /** Reads a primary's reply to INFO. */
  Term(String info) {
    String run = field(info, "run_id");
    String replication = field(info, "master_replid");
    if (run == null || replication == null) {
      throw new SharedFilterException(
          "The server's INFO lacks run_id or master_replid, which bloomkit needs to notice restarts"
              + " and failovers. Connect to Redis itself, not to a proxy.",
          null);
    } else if ("1".equals(field(info, "loading"))) {
      throw new SharedFilterException("Redis is still loading its data. Try again.", null);
    }
    String received = field(info, "total_net_repl_input_bytes");
    String loaded = field(info, "rdb_last_load_keys_loaded");
    boolean promoted = !"-1".equals(field(info, "second_repl_offset"));
    long high = fingerprint(run + ":" + received + ":" + loaded);
    // Release 1.0.0 would take an odd stamp to mean that any append-only server may answer.
    long low = fingerprint(run + ":" + replication) & ~1L;
    this.replicationId = "\nmaster_replid:" + replication;
    this.clusterNode = "1".equals(field(info, "cluster_enabled"));
    this.stamp = (high << Integer.SIZE) | low;
    this.highHalfCounts = !promoted && received != null;
    this.runIdCounts = !promoted && (received == null || received.equals("0"));
    this.runId = HexFormat.fromHexDigitsToLong(run, 0, 2 * RUN_ID_BYTES);
    this.encoded = encode();
  }

  private static @Nullable String field(String info, String name) {
    int at = info.indexOf("\n" + name + ":");
    return at < 0 ? null : info.substring(at + name.length() + 2, info.indexOf('\r', at));
  }

  private static long fingerprint(String text) {
    return Integer.toUnsignedLong(ByteBuffer.wrap(Script.sha1(text.getBytes(ISO_8859_1))).getInt());
  }

  /** For term.lua: the stamp, the high half or else the low again, and run_id if it counts. */
  private byte[] encode() {
    ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES + HALF).putLong(stamp);
    bytes.putInt((int) (highHalfCounts ? stamp >>> Integer.SIZE : stamp)).putLong(runId << 8);
    return Arrays.copyOf(bytes.array(), Long.BYTES + HALF + (runIdCounts ? RUN_ID_BYTES : 0));
  }

  byte[] encoded() {
    return encoded;
  }

  /** Whether a shard with this stamp has all its writes. term.lua applies the same rule. */
  public boolean trusts(long other) {
    return (int) other == (int) stamp
        || (highHalfCounts && (other >>> Integer.SIZE) == (stamp >>> Integer.SIZE))
        || (runIdCounts && (other >>> Byte.SIZE) == runId);
  }

  /** Whether the server has kept every write that it took in the earlier term. */
  public boolean continues(Term earlier) {
    return trusts(earlier.stamp);
  }

  /** Whether this reply to INFO REPLICATION shows that nothing has changed. */
  boolean isUnchangedIn(String info) {
    return isOfPrimary(info) && info.contains(replicationId);
  }

  static boolean isOfPrimary(String info) {
    return !info.contains("\nrole:slave");
  }

  boolean isOfClusterNode() {
    return clusterNode;
  }
}
