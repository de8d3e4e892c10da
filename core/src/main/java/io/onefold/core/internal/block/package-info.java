/**
 * The block store: it finds what is there already, gathers the rest into packs, and reads blocks back checked. It knows
 * storage only through the three interfaces.
 */
@NullMarked
package io.onefold.core.internal.block;

import org.jspecify.annotations.NullMarked;
