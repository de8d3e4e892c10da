/** BatchGC: finds what the ready files use, and deletes or rewrites containers where that pays. */
@NullMarked
package io.onefold.tiering.internal.gc;

import org.jspecify.annotations.NullMarked;
