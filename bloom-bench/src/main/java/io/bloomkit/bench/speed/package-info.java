/** JMH benchmarks of every variant beside its peers. */
@NullMarked
package io.bloomkit.bench.speed;

import org.jspecify.annotations.NullMarked;
