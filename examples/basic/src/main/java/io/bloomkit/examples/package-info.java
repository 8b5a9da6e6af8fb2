/** Small programs that each show one use of the library. */
@NullMarked
package io.bloomkit.examples;

import org.jspecify.annotations.NullMarked;
