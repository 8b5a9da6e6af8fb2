package io.bloomkit.internal;

import io.bloomkit.BloomQuery;
import io.bloomkit.Funnel;
import io.bloomkit.internal.format.AtomicFile;
import io.bloomkit.internal.format.FilterInput;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a filter in Java serialization: its funnel, then the filter in the file format. The
 * names of this class and its subclasses are in stored streams, so they must stay.
 */
public abstract class SerializedForm implements Serializable {
  private static final long serialVersionUID = 1;

  /** Always a funnel. Stored streams record this type. */
  private final Serializable funnel;

  private final transient AtomicFile.Contents contents;
  private transient @Nullable BloomQuery<?> filter;

  protected SerializedForm(Funnel<?> funnel, AtomicFile.Contents contents) {
    this.funnel = funnel;
    this.contents = contents;
  }

  protected abstract BloomQuery<?> read(FilterInput in, Funnel<?> funnel) throws IOException;

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    contents.writeTo(out);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    if (!(funnel instanceof Funnel<?> storedFunnel)) {
      throw new InvalidObjectException("The serialized filter has no funnel.");
    }
    filter = read(new FilterInput(in), storedFunnel);
  }

  protected Object readResolve() {
    return Objects.requireNonNull(filter);
  }
}
