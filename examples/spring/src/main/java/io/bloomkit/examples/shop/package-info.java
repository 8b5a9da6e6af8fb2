/** A Spring Boot application whose accounts are guarded by id and by username. */
@NullMarked
package io.bloomkit.examples.shop;

import org.jspecify.annotations.NullMarked;
