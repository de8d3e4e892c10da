/**
 * Keeps each pack as K data and M parity fragments in different folders; one folder is the code 1+0. Every cell of a
 * fragment has a checksum, so a read knows which to rebuild from the others.
 */
@NullMarked
package io.onefold.core.internal.fragment;

import org.jspecify.annotations.NullMarked;
