/**
 * Bloom filters that keep the rate they are asked for. Start at {@link io.bloomkit.BloomFilter}.
 *
 * <p>Every type here is safe for concurrent use unless it says otherwise. A null argument throws
 * {@link java.lang.NullPointerException}.
 */
@NullMarked
package io.bloomkit;

import org.jspecify.annotations.NullMarked;
