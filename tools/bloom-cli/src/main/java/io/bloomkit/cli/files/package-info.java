/** Opening, locking and replacing filter files. */
@NullMarked
package io.bloomkit.cli.files;

import org.jspecify.annotations.NullMarked;
