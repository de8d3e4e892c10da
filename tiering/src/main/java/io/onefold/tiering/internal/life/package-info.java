/** A store's own tier: lifecycle transitions, reads of what has moved, restores, and the tombstones of what is deleted. */
@NullMarked
package io.onefold.tiering.internal.life;

import org.jspecify.annotations.NullMarked;
