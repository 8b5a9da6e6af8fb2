/** The built-in subjects, each adapted to {@code LabFilter}. No API. */
@NullMarked
package io.bloomkit.bench.lab.filters;

import org.jspecify.annotations.NullMarked;
