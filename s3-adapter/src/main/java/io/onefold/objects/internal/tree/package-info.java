/**
 * A copy-on-write B+-tree in blocks, with its cache and its merge.
 * It knows nothing of what its keys and values mean.
 */
@NullMarked
package io.onefold.objects.internal.tree;

import org.jspecify.annotations.NullMarked;
