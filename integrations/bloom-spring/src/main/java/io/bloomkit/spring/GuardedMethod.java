package io.bloomkit.spring;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * A repository's method that finds a row exactly if one has its argument as the key.
 *
 * @param attribute null for the id
 * @param nothing makes what the method returns if there is no row
 */
record GuardedMethod(@Nullable String attribute, Supplier<@Nullable Object> nothing) {
  private static final Pattern NAME =
      Pattern.compile("(find|exists)(?:\\p{Lu}.*?)??By(\\p{Lu}.*?)(?:IgnoreCase|IgnoringCase)?");

  /** Refuses any other method. */
  static GuardedMethod of(Method method, RepositoryInformation repository) {
    Matcher name = NAME.matcher(method.getName());
    if (!name.matches() || method.getParameterCount() != 1) {
      throw new IllegalArgumentException(
          "It must be a find…By or exists…By method on the id or one attribute, with one parameter.");
    } else if (method.isDefault()
        || repository.isCustomMethod(method)
        || AnnotatedElementUtils.hasAnnotation(method, Query.class)
        || AnnotatedElementUtils.hasAnnotation(method, Lock.class)) {
      throw new IllegalArgumentException("It has a query, a lock or code of its own.");
    }
    boolean exists = name.group(1).equals("exists");
    if (exists && ClassUtils.resolvePrimitiveIfNecessary(method.getReturnType()) != Boolean.class) {
      throw new IllegalArgumentException("It must return a boolean.");
    }
    // These two names mean the id, whatever its attribute is called.
    boolean ofId = Set.of("findById", "existsById").contains(method.getName());
    return new GuardedMethod(
        ofId ? null : StringUtils.uncapitalizeAsProperty(name.group(2)),
        exists ? () -> false : nothingFound(method.getReturnType(), repository.getDomainType()));
  }

  private static Supplier<@Nullable Object> nothingFound(Class<?> result, Class<?> entity) {
    if (result == Optional.class) {
      return Optional::empty;
    } else if (result.isAssignableFrom(entity)) {
      return () -> null;
    } else if (result.isAssignableFrom(ArrayList.class)) {
      return ArrayList::new;
    } else if (result == Set.class) {
      return HashSet::new;
    }
    throw new IllegalArgumentException("It must return the entity, an Optional, a List or a Set.");
  }

  @Nullable Object call(SpringGuard<Object> guard, Object key, MethodInvocation query) {
    @Nullable Object[] result = {nothing.get()};
    guard.exists(
        key,
        unused -> {
          try {
            result[0] = query.proceed();
          } catch (Throwable e) {
            ReflectionUtils.rethrowRuntimeException(e);
          }
          return result[0] instanceof Collection<?> rows
              ? !rows.isEmpty()
              : !Objects.equals(result[0], nothing.get());
        });
    return result[0];
  }
}
