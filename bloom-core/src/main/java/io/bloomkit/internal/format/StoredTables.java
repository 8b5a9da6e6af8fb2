package io.bloomkit.internal.format;

import io.bloomkit.Funnel;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.table.BufferTable;
import io.bloomkit.internal.table.Table;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The tables of a stored filter of any kind, read in place. */
public record StoredTables(Header header, List<Table> tables, long lastStageKeys) {
  /** Hands out the next bytes without copying them. */
  private interface Slicer {
    ByteBuffer next(int length) throws IOException;
  }

  /** Maps a file. The mapping outlives the channel and ends when the tables are collected. */
  public static StoredTables map(Path file, Funnel<?> funnel, boolean verify) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      FilterInput in = FilterInput.of(channel, file);
      Header header = in.header(funnel);
      return slice(
          in,
          header,
          verify,
          length -> {
            long start = channel.position();
            channel.position(start + length);
            return channel.map(FileChannel.MapMode.READ_ONLY, start, length);
          });
    }
  }

  /** Reads from the buffer's position on, leaving the buffer as it is. */
  public static StoredTables wrap(ByteBuffer buffer, Funnel<?> funnel, boolean verify)
      throws IOException {
    ByteBuffer bytes = buffer.slice();
    FilterInput in = new FilterInput(new BufferStream(bytes), "The buffer");
    Header header = in.header(funnel);
    if (bytes.limit() < header.fileBytes()) {
      throw in.truncated(bytes.limit());
    }
    return slice(
        in,
        header,
        verify,
        length -> {
          int start = bytes.position();
          bytes.position(start + length);
          return bytes.slice(start, length);
        });
  }

  private static StoredTables slice(FilterInput in, Header header, boolean verify, Slicer slicer)
      throws IOException {
    List<Table> tables = new ArrayList<>();
    for (int part = 0; part < header.parts().size(); part++) {
      long left = (long) header.storedWords(part) * Long.BYTES;
      ByteBuffer[] chunks = new ByteBuffer[(int) ((left - 1) / BufferTable.CHUNK_BYTES + 1)];
      for (int i = 0; i < chunks.length; i++) {
        chunks[i] = slicer.next((int) Math.min(left, BufferTable.CHUNK_BYTES));
        left -= BufferTable.CHUNK_BYTES;
        if (verify) {
          in.sum(chunks[i]);
        }
      }
      Layout layout = header.parts().get(part).layout();
      tables.add(new BufferTable(header.cells(), layout, header.multiplier(part), chunks));
    }
    return new StoredTables(header, tables, in.readTrailer(verify));
  }
}
