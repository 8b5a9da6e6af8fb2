package io.bloomkit.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Keeps a flood of look-ups for rows that do not exist away from the database.
 *
 * <pre>{@code
 * interface Accounts extends JpaRepository<Account, Long> {
 *   @Guarded Optional<Account> findById(Long id);
 *   @Guarded boolean existsByUsername(String username);
 * }
 * }</pre>
 *
 * <p>It goes on a {@code find…By} or {@code exists…By} method for the id or for one attribute, with
 * or without {@code IgnoreCase}. Methods on one attribute share one {@link
 * io.bloomkit.counting.CacheGuard}, which follows the entity's inserts, updates and deletes. Its
 * settings are the Spring Boot properties under {@code bloomkit.guard}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Guarded {}
