/** The few requests that the tier makes of a bucket. It knows nothing of what the objects hold. */
@NullMarked
package io.onefold.tiering.internal.cloud;

import org.jspecify.annotations.NullMarked;
