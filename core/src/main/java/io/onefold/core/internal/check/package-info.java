/**
 * Verification and repair: of the folders, of every fragment and block, and of what the roots reach. They take one pack
 * at a time, so they can be stopped anywhere and a collection can come between.
 */
@NullMarked
package io.onefold.core.internal.check;

import org.jspecify.annotations.NullMarked;
