/** Decides where fingerprints are computed, after CROCUS. It has no thread or clock of its own, so a simulation can drive it. */
@NullMarked
package io.onefold.core.internal.schedule;

import org.jspecify.annotations.NullMarked;
