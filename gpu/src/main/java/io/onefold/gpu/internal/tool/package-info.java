/** The commands {@code gpu check} and {@code gpu bench}. The server parses their options and hands over to them. */
@NullMarked
package io.onefold.gpu.internal.tool;

import org.jspecify.annotations.NullMarked;
