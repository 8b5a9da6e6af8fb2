package io.bloomkit.scalable;

import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.table.BitTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A filter's stages at one moment, oldest first. Only the newest takes keys. */
final class Stages {
  final Header header;
  final BitTable[] tables;
  final BitTable[] older;
  final BitTable newest;
  final Quota quota;

  Stages(Header header, BitTable[] tables, long keysInNewest) {
    this.header = header;
    this.tables = tables;
    this.older = Arrays.copyOf(tables, tables.length - 1);
    this.newest = tables[tables.length - 1];
    this.quota = new Quota(header.parts().get(tables.length - 1).capacity(), keysInNewest);
  }

  /** Returns the empty first stage of a header. */
  static Stages empty(Header header) {
    Header first = header.with(header.variant(), header.parts().subList(0, 1));
    return new Stages(first, new BitTable[] {new BitTable(first.layout(), first.multiplier(0))}, 0);
  }

  /** Reads all tables of a stored filter. */
  static BitTable[] readTables(FilterInput in) throws IOException {
    Header header = in.header();
    BitTable[] tables = new BitTable[header.parts().size()];
    for (int i = 0; i < tables.length; i++) {
      tables[i] =
          new BitTable(header.parts().get(i).layout(), header.multiplier(i), in.readTable(i));
    }
    return tables;
  }

  /** The number of keys that were new when they were put. */
  long keys() {
    return header.keysFrom(0, quota.used());
  }

  int count() {
    return tables.length;
  }

  boolean contain(long hash) {
    return newest.contains(hash) || olderContain(hash, 0);
  }

  /** Asks the older stages from this index on, the latest first. */
  boolean olderContain(long hash, int from) {
    BitTable[] stages = older;
    for (int i = stages.length - 1; i >= from; i--) {
      if (stages[i].contains(hash)) {
        return true;
      }
    }
    return false;
  }

  Stages plus(Header.Part part) {
    List<Header.Part> parts = new ArrayList<>(header.parts());
    parts.add(part);
    BitTable[] more = Arrays.copyOf(tables, count() + 1);
    more[count()] = new BitTable(part.layout(), header.multiplier(count()));
    return new Stages(header.with(header.variant(), parts), more, 0);
  }

  Stages copy() {
    BitTable[] copies = Arrays.stream(tables).map(BitTable::copy).toArray(BitTable[]::new);
    // Counted after copying, so that the count covers every key copied.
    return new Stages(header, copies, quota.used());
  }
}
