package io.bloomkit.internal;

import java.io.IOException;
import java.util.Locale;
import java.util.ServiceLoader;

/** The service through which core loads the variants that live in other modules. */
public interface VariantReader {
  Kind kind();

  /** Reads the rest of a filter whose header has been checked against {@code funnel}. */
  Object read(FilterInput in, Header header, Object funnel) throws IOException;

  static VariantReader find(FilterInput in, Kind kind) throws IOException {
    ClassLoader loader = VariantReader.class.getClassLoader();
    for (VariantReader reader : ServiceLoader.load(VariantReader.class, loader)) {
      if (reader.kind() == kind) {
        return reader;
      }
    }
    throw in.error(
        "holds a %s, which needs io.bloomkit:bloom-%s. Add that module, or use FilterFiles.map."
            .formatted(kind.description, kind.name().toLowerCase(Locale.ROOT)));
  }
}
