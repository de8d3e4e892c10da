/**
 * Runs the real write path over a storage that only counts. It remembers what each block is and where it came from,
 * and keeps none of a pack's bytes.
 */
@NullMarked
package io.onefold.core.internal.estimate;

import org.jspecify.annotations.NullMarked;
