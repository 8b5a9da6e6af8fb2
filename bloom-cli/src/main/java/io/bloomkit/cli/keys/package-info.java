/** Reading, decoding and hashing the keys that a command is given. */
@NullMarked
package io.bloomkit.cli.keys;

import org.jspecify.annotations.NullMarked;
