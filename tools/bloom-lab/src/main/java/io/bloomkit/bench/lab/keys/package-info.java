/** The keys that the lab puts and looks up. No API. */
@NullMarked
package io.bloomkit.bench.lab.keys;

import org.jspecify.annotations.NullMarked;
