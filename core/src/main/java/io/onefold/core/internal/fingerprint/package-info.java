/** Computes blocks' addresses, a batch at a time. The batch is the unit that other hardware could take over. */
@NullMarked
package io.onefold.core.internal.fingerprint;

import org.jspecify.annotations.NullMarked;
