package io.bloomkit.internal;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;

/**
 * Makes Kryo store a filter as Java serialization does: its funnel, which may be a lambda, and then
 * the file format. Filters name this class in an annotation, so it is loaded only where Kryo is. It
 * uses only methods that Kryo 2.24, 4 and 5 all have.
 *
 * <p>Kryo itself writes the name of the filter's class. Flink's savepoints hold those names, so the
 * annotated classes must keep them.
 */
public final class KryoSerializer extends Serializer<Copyable> {
  @Override
  public void write(Kryo kryo, Output output, Copyable filter) {
    try {
      ObjectOutputStream out = new ObjectOutputStream(output);
      out.writeObject(filter);
      out.flush();
    } catch (IOException e) {
      throw new KryoException("Cannot write the " + filter + ": " + e, e);
    }
  }

  @Override
  public Copyable read(Kryo kryo, Input input, Class<? extends Copyable> type) {
    try {
      return type.cast(new UserClassInput(input, kryo.getClassLoader()).readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw new KryoException("Cannot read a filter: " + e, e);
    }
  }

  @Override
  public Copyable copy(Kryo kryo, Copyable filter) {
    return (Copyable) filter.copy();
  }

  /** In Flink and Spark, only Kryo's class loader can see the funnel of a job. */
  private static final class UserClassInput extends ObjectInputStream {
    private final ClassLoader loader;

    UserClassInput(Input input, ClassLoader loader) throws IOException {
      super(input);
      this.loader = loader;
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(type.getName(), false, loader);
      } catch (ClassNotFoundException e) {
        return super.resolveClass(type);
      }
    }
  }
}
