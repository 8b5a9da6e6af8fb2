/**
 * What the modules share and users do not need: hashing, layouts, storage and the file envelope.
 * Nothing here depends on the public package, and anything here may change.
 */
@NullMarked
package io.bloomkit.internal;

import org.jspecify.annotations.NullMarked;
