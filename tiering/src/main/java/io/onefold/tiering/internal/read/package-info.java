/** Reads files from the tier, beside its jobs, and checks every block against its fingerprint. */
@NullMarked
package io.onefold.tiering.internal.read;

import org.jspecify.annotations.NullMarked;
