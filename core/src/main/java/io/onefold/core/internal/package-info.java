/** The engine behind the public package. Nothing here or below is promised to stay as it is. */
@NullMarked
package io.onefold.core.internal;

import org.jspecify.annotations.NullMarked;
