package io.bloomkit.internal;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.invoke.SerializedLambda;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Recognises the copy of a lambda that deserialization makes, which is not equal to the first. */
final class Lambdas {
  private Lambdas() {}

  /** Whether the two are equal, or are lambdas of the same code that captured the same values. */
  static boolean same(@Nullable Object a, @Nullable Object b) {
    if (Objects.equals(a, b)) {
      return true;
    }
    SerializedLambda first = describe(a);
    SerializedLambda second = describe(b);
    // The text names the class, the method and its signature, and counts the captured values.
    return first != null
        && second != null
        && first.toString().equals(second.toString())
        && IntStream.range(0, first.getCapturedArgCount())
            .allMatch(i -> same(first.getCapturedArg(i), second.getCapturedArg(i)));
  }

  private static @Nullable SerializedLambda describe(@Nullable Object object) {
    if (object == null || !object.getClass().isHidden()) {
      return null;
    }
    try (Interceptor out = new Interceptor()) {
      out.writeObject(object);
      return out.lambda;
    } catch (IOException e) {
      return null;
    }
  }

  /** A lambda describes itself only to an object stream. This one keeps that and writes nothing. */
  private static final class Interceptor extends ObjectOutputStream {
    @Nullable SerializedLambda lambda;

    Interceptor() throws IOException {
      super(OutputStream.nullOutputStream());
      enableReplaceObject(true);
    }

    @Override
    protected @Nullable Object replaceObject(Object object) {
      if (object instanceof SerializedLambda description) {
        lambda = description;
      }
      return null;
    }
  }
}
