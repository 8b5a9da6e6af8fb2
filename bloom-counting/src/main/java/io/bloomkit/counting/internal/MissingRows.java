package io.bloomkit.counting.internal;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/*
 * When the guard skips a query, it must answer as the query would have: with an empty Optional if
 * the query returns Optionals, and otherwise with null. An overload for Optional cannot tell them
 * apart, because Java would also choose it for every lambda that ends in a generic method, such as
 * JdbcTemplate.query. But a serializable lambda records its return type, so that is read here, once
 * for each lambda in the program.
 */

/** Knows what a query gives for a row that does not exist. */
public final class MissingRows {
  private static final List<Object> EMPTY_RESULTS =
      List.of(Optional.empty(), OptionalInt.empty(), OptionalLong.empty(), OptionalDouble.empty());

  /** For a class of queries: null until it has been examined, then its empty result, if any. */
  private static final ClassValue<AtomicReference<@Nullable List<Object>>> RESULTS =
      new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable List<Object>> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  private MissingRows() {}

  public static boolean isMissing(@Nullable Object result) {
    for (Object empty : EMPTY_RESULTS) {
      if (empty.equals(result)) {
        return true;
      }
    }
    return result == null;
  }

  /** Returns what the query gives for a missing row, without running it. */
  public static @Nullable Object resultOf(Serializable query) {
    AtomicReference<@Nullable List<Object>> known = RESULTS.get(query.getClass());
    List<Object> result = known.get();
    if (result == null) {
      List<String> types = returnTypes(query);
      result =
          EMPTY_RESULTS.stream()
              .filter(empty -> types.contains(empty.getClass().descriptorString()))
              .toList();
      known.set(result);
    }
    return result.isEmpty() ? null : result.get(0);
  }

  private static List<String> returnTypes(Serializable query) {
    if (describe(query) instanceof SerializedLambda lambda) {
      String signature = lambda.getInstantiatedMethodType();
      return List.of(signature.substring(signature.indexOf(')') + 1));
    }
    return Arrays.stream(query.getClass().getMethods())
        .filter(method -> List.of("call", "apply").contains(method.getName()))
        .map(Method::getReturnType)
        .map(Class::descriptorString)
        .toList();
  }

  /** Returns what serialization would write in the query's place. Nothing is written. */
  private static @Nullable Object describe(Serializable query) {
    AtomicReference<@Nullable Object> description = new AtomicReference<>();
    try (ObjectOutputStream out =
        new ObjectOutputStream(OutputStream.nullOutputStream()) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected @Nullable Object replaceObject(Object replacement) {
            description.set(replacement);
            return null;
          }
        }) {
      out.writeObject(query);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return description.get();
  }
}
