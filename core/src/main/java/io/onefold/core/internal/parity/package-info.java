/**
 * CodePlugin, by Mengbai Xiao and others: Reed-Solomon over the unique blocks of files that are left as they are. Creating scans
 * the files into a map and then codes them; repairing finds each lost block by its fingerprint, in a copy or in a stripe.
 */
@NullMarked
package io.onefold.core.internal.parity;

import org.jspecify.annotations.NullMarked;
