/**
 * Makes a running node of some folders and flags: it founds or joins a cluster, or refuses and says why. It also holds what an
 * operator asks of a cluster.
 */
@NullMarked
package io.onefold.server.internal.cluster.node;

import org.jspecify.annotations.NullMarked;
