/** The values that pass between the stages of the engine. They are immutable and know their own encodings. */
@NullMarked
package io.onefold.core.internal.model;

import org.jspecify.annotations.NullMarked;
