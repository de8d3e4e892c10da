/**
 * What each node does for the data by itself: filling the components and copies of the index that the map gives it, deleting
 * those that it takes away, and checking and mending packs.
 */
@NullMarked
package io.onefold.server.internal.cluster.heal;

import org.jspecify.annotations.NullMarked;
