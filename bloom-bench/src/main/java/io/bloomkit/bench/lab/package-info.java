/** False-positive experiments. Start at {@link io.bloomkit.bench.lab.Lab}. */
@NullMarked
package io.bloomkit.bench.lab;

import org.jspecify.annotations.NullMarked;
