/**
 * What the speed benchmark times: our filters and their peers behind one class, and the keys for
 * them.
 */
@NullMarked
package io.bloomkit.bench.speed.subjects;

import org.jspecify.annotations.NullMarked;
