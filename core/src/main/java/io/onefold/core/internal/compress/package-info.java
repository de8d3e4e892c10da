/** Zstandard, for frames and for deltas. Data that it could not shrink is noticed first, and left alone. */
@NullMarked
package io.onefold.core.internal.compress;

import org.jspecify.annotations.NullMarked;
