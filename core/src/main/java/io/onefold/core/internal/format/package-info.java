/** The primitives that every stored format is made of. Whatever reads them treats its input as possibly damaged. */
@NullMarked
package io.onefold.core.internal.format;

import org.jspecify.annotations.NullMarked;
