package io.bloomkit.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a filter in Java serialization: its funnel, then the filter in the file format. The
 * names of this class and its subclasses are in stored streams, so they must stay.
 *
 * @param <F> the type of the funnel
 */
public abstract class SerializedForm<F extends Serializable> implements Serializable {
  private static final long serialVersionUID = 1;

  private final F funnel;
  private final transient AtomicFile.Contents contents;
  private transient @Nullable Object filter;

  protected SerializedForm(F funnel, AtomicFile.Contents contents) {
    this.funnel = funnel;
    this.contents = contents;
  }

  protected abstract Object read(InputStream in, F funnel) throws IOException;

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    contents.writeTo(out);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    if (funnel == null) {
      throw new InvalidObjectException("The serialized filter has no funnel.");
    }
    try {
      filter = read(in, funnel);
    } catch (ClassCastException e) {
      throw new InvalidObjectException("The serialized filter's funnel is not a funnel.");
    }
  }

  protected final Object readResolve() {
    return Objects.requireNonNull(filter);
  }
}
