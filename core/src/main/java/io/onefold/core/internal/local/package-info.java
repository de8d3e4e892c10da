/** A store in one folder of one machine. It joins the pack files, the open segment and the index, and recovers them. */
@NullMarked
package io.onefold.core.internal.local;

import org.jspecify.annotations.NullMarked;
