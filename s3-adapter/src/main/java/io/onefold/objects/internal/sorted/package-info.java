/**
 * Sorted layers of entries, and how a newer one hides an older one.
 * The log, the runs and the tree are all layers.
 */
@NullMarked
package io.onefold.objects.internal.sorted;

import org.jspecify.annotations.NullMarked;
