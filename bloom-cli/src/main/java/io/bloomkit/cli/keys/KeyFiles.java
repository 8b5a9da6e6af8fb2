package io.bloomkit.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Streams;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.input.BoundedInputStream;
import picocli.CommandLine.Option;

/** Reads a key file or standard input, once and from start to end, so that pipes work too. */
public final class KeyFiles {
  public static final String STANDARD_INPUT = "-";

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      order = 50,
      description = "The encoding of keys that have no byte-order mark. Default: UTF-8.")
  private Charset encoding = UTF_8;

  public void read(String source, LineCoder coder, Streams streams, KeyBatch.Sink sink)
      throws IOException {
    if (source.equals(STANDARD_INPUT)) {
      new KeyReader("standard input", decode(streams.in(), 0, streams), coder).readAll(sink);
      return;
    }
    Path file = Path.of(source);
    file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
    if (Files.isDirectory(file)) {
      throw new Failure("%s is a folder. Give a file with one key on each line.", source);
    }
    // The streams of java.nio.file fail on pipes when asked what is available.
    try (InputStream in = new FileInputStream(source)) {
      long size = Files.isRegularFile(file) ? Files.size(file) : 0;
      new KeyReader(source, decode(in, size, streams), coder).readAll(sink);
    }
  }

  private Decoding decode(InputStream in, long size, Streams streams) throws IOException {
    long[] done = {0};
    InputStream watched =
        BoundedInputStream.builder()
            .setInputStream(in)
            .setAfterRead(
                count -> streams.progress().update("Reading", done[0] += Math.max(0, count), size))
            .get();
    return new Decoding(watched, encoding);
  }
}
