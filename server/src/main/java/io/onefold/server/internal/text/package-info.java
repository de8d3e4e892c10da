/** Turns values and failures into text for people and programs. Whatever a user supplied stays text. */
@NullMarked
package io.onefold.server.internal.text;

import org.jspecify.annotations.NullMarked;
