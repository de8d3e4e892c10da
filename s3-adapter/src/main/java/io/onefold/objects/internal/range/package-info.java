/**
 * The table as a cluster keeps it: key ranges with an owner and a log each, over one shared tree.
 */
@NullMarked
package io.onefold.objects.internal.range;

import org.jspecify.annotations.NullMarked;
