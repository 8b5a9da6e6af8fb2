package io.bloomkit.internal;

import io.bloomkit.BloomView;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.Header;
import java.io.IOException;

/** Loads a variant that lives in another module than core. */
public interface VariantReader {
  <T> BloomView<T> read(FilterInput in, Funnel<? super T> funnel) throws IOException;

  /** Finds the reader by its class name, because fat jars often drop service files. */
  static VariantReader find(FilterInput in) throws IOException {
    Variant variant = in.header().variant();
    boolean counting = variant == Variant.COUNTING;
    try {
      return Class.forName(
              counting
                  ? "io.bloomkit.counting.CountingFilter$Reader"
                  : "io.bloomkit.scalable.ScalableFilter$Reader")
          .asSubclass(VariantReader.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw in.error(
          "holds %s, which needs io.bloomkit:bloom-%s. Add that module, or use FilterFiles.map."
              .formatted(Header.describe(variant), counting ? "counting" : "scalable"));
    }
  }
}
