package io.bloomkit.internal;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Modifier;
import java.time.InstantSource;
import java.util.Arrays;

/**
 * Makes Kryo store a filter as Java serialization does: its funnel, which may be a lambda, and then
 * the file format. Filters name this class in an annotation, so it is loaded only where Kryo is. It
 * uses only methods that Kryo 2.24, 4 and 5 all have.
 *
 * <p>Kryo itself writes the name of the filter's class. Flink's savepoints hold those names, so the
 * annotated classes must keep them.
 */
public final class KryoSerializer extends Serializer<Object> {
  @Override
  public void write(Kryo kryo, Output output, Object filter) {
    try {
      ObjectOutputStream out = new ClockCheckingOutput(output);
      out.writeObject(filter);
      out.flush();
    } catch (IOException e) {
      throw new KryoException("Cannot write the " + filter + ": " + e, e);
    }
  }

  @Override
  public Object read(Kryo kryo, Input input, Class<?> type) {
    try {
      return type.cast(new UserClassInput(input, kryo.getClassLoader()).readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw new KryoException("Cannot read a filter: " + e, e);
    }
  }

  @Override
  public Object copy(Kryo kryo, Object filter) {
    return filter instanceof Copyable mutable ? mutable.copy() : filter;
  }

  /**
   * An expiring filter is read back with a copy of its clock, which the program cannot reach. If
   * that clock keeps the time in a field, it stands still and no key expires, so it is refused.
   */
  private static final class ClockCheckingOutput extends ObjectOutputStream {
    ClockCheckingOutput(Output output) throws IOException {
      super(output);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) throws IOException {
      if (isClockWithState(object)) {
        throw new NotSerializableException(
            "its clock has fields or captures values, so a stored copy of it could stand still."
                + " Use an enum that reads the time from a static field or a ThreadLocal.");
      }
      return object;
    }

    private static boolean isClockWithState(Object object) {
      if (object instanceof SerializedLambda lambda) {
        return lambda.getCapturedArgCount() > 0
            && lambda.getFunctionalInterfaceMethodSignature().equals("()Ljava/time/Instant;");
      }
      return object instanceof InstantSource
          && !(object instanceof Enum<?>)
          && hasOwnFields(object.getClass());
    }

    /** The JDK's clocks have fields, but those never change. */
    private static boolean hasOwnFields(Class<?> type) {
      return !type.getName().startsWith("java.")
          && (Arrays.stream(type.getDeclaredFields())
                  .anyMatch(field -> !Modifier.isStatic(field.getModifiers()))
              || hasOwnFields(type.getSuperclass()));
    }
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
