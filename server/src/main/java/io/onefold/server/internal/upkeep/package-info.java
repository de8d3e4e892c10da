/** Collects and scrubs a served store in the background. It decides when; the store does the work. */
@NullMarked
package io.onefold.server.internal.upkeep;

import org.jspecify.annotations.NullMarked;
