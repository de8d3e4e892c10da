/**
 * Packs across nodes: coding them into their groups' components, and reading them around nodes that are slow, down or damaged.
 */
@NullMarked
package io.onefold.server.internal.cluster.pack;

import org.jspecify.annotations.NullMarked;
