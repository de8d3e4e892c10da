/** Who may do what. {@link io.onefold.s3.internal.access.Access} decides, and a request reaches the store only through its guard. */
@NullMarked
package io.onefold.s3.internal.access;

import org.jspecify.annotations.NullMarked;
