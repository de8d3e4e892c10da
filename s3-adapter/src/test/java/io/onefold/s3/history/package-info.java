/** Checks that a concurrent history of calls on one key could have happened one call at a time. */
@NullMarked
package io.onefold.s3.history;

import org.jspecify.annotations.NullMarked;
