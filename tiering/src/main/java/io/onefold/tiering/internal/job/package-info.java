/** An open tier, and the leases by which its jobs keep out of each other's way. */
@NullMarked
package io.onefold.tiering.internal.job;

import org.jspecify.annotations.NullMarked;
