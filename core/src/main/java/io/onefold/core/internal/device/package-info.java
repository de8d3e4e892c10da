/** The few file operations that a store's durability rests on. Tests put a device here that fails and forgets. */
@NullMarked
package io.onefold.core.internal.device;

import org.jspecify.annotations.NullMarked;
