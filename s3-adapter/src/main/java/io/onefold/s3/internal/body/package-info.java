/**
 * Takes a request's body out of its framing and checks it against what the head promised. A body that fails a check
 * throws instead of ending, so nothing that reads it to its end can commit it.
 */
@NullMarked
package io.onefold.s3.internal.body;

import org.jspecify.annotations.NullMarked;
