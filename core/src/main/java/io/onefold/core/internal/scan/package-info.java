/** The loops that look at every byte, on the Vector API and in plain Java. Both give the same answers. */
@NullMarked
package io.onefold.core.internal.scan;

import org.jspecify.annotations.NullMarked;
