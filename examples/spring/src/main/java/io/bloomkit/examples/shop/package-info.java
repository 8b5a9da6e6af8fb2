/** A Spring Boot application whose products are behind a cache and a guard. */
@NullMarked
package io.bloomkit.examples.shop;

import org.jspecify.annotations.NullMarked;
