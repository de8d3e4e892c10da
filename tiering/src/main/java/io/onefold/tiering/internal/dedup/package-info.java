/** BatchDedup: from the sites' recipes to orders for new containers, and from those containers to files that are ready. */
@NullMarked
package io.onefold.tiering.internal.dedup;

import org.jspecify.annotations.NullMarked;
