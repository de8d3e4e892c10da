/**
 * Onefold's engine as a library. {@link io.onefold.core.Onefold} stores streams under names, and a
 * {@link io.onefold.core.Session} builds other structures from blobs, blocks and roots.
 */
@NullMarked
package io.onefold.core;

import org.jspecify.annotations.NullMarked;
