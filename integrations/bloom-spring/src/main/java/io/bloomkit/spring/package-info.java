/**
 * Cache guards for Spring: {@link io.bloomkit.spring.EntityGuard} for a JPA entity, and {@link
 * io.bloomkit.spring.TableGuard} for a table that you write with SQL.
 */
@NullMarked
package io.bloomkit.spring;

import org.jspecify.annotations.NullMarked;
