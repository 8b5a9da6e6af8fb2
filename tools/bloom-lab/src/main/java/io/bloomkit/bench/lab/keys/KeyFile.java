package io.bloomkit.bench.lab.keys;

import com.google.common.base.CharMatcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The distinct keys of a text file, and how many lines repeated one. */
public record KeyFile(List<String> keys, long duplicates) {
  private static final long MAX_BYTES = 1L << 30;
  private static final CharMatcher PADDING = CharMatcher.whitespace().or(CharMatcher.is('\uFEFF'));

  public static KeyFile read(Path file, Charset charset) throws IOException {
    if (!Files.isReadable(file) || Files.isDirectory(file)) {
      throw new IOException("the key file " + file + " is not a file that can be read");
    }
    if (Files.size(file) > MAX_BYTES) {
      throw new IOException("the key file " + file + " is above 1 GiB. Use a sample of it.");
    }
    Set<String> keys = new LinkedHashSet<>();
    long duplicates = 0;
    try (BufferedReader reader = Files.newBufferedReader(file, charset)) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        if (line.indexOf(0) >= 0) {
          throw new CharacterCodingException();
        }
        String key = Normalizer.normalize(PADDING.trimFrom(line), Normalizer.Form.NFC);
        if (!key.isEmpty() && !keys.add(key)) {
          duplicates++;
        }
      }
    } catch (CharacterCodingException e) {
      throw new IOException(
          "the key file "
              + file
              + " is not "
              + charset
              + " text. Name its encoding with KeySource.file().",
          e);
    }
    if (keys.isEmpty()) {
      throw new IOException("the key file " + file + " holds no keys. Put one on each line.");
    }
    return new KeyFile(List.copyOf(keys), duplicates);
  }
}
