package io.bloomkit.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomView;
import io.bloomkit.FilterFiles;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * One immutable table of an {@link LsmStore}. It holds the number of rows, the sorted rows, their
 * filter, and the filter's offset.
 */
record TableFile(Path file, BloomView<String> filter) {
  static final Funnel<CharSequence> KEYS = Funnels.stringFunnel(UTF_8);
  static final double FPP = 0.01;

  static TableFile write(Path file, SortedMap<String, String> rows) throws IOException {
    BloomFilter<String> filter = BloomFilter.create(KEYS, rows.size(), FPP);
    filter.putEach(rows.keySet());
    Path unfinished = file.resolveSibling(file.getFileName() + ".tmp");
    try (FileOutputStream disk = new FileOutputStream(unfinished.toFile())) {
      DataOutputStream out = new DataOutputStream(new BufferedOutputStream(disk));
      out.writeInt(rows.size());
      for (Map.Entry<String, String> row : rows.entrySet()) {
        out.writeUTF(row.getKey());
        out.writeUTF(row.getValue());
      }
      int filterOffset = out.size();
      filter.writeTo(out);
      out.writeInt(filterOffset);
      out.flush();
      disk.getFD().sync();
    }
    return open(Files.move(unfinished, file, ATOMIC_MOVE));
  }

  /** The filter is probed where it lies in the mapped file, and takes no heap. */
  static TableFile open(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      ByteBuffer bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
      bytes.position(bytes.getInt(bytes.limit() - Integer.BYTES));
      return new TableFile(file, FilterFiles.wrap(bytes, KEYS));
    }
  }

  /** The slow step, which the filter is there to avoid. */
  @Nullable String search(String key) throws IOException {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      for (int left = in.readInt(); left > 0; left--) {
        int order = in.readUTF().compareTo(key);
        String value = in.readUTF();
        if (order >= 0) {
          return order == 0 ? value : null;
        }
      }
      return null;
    }
  }
}
