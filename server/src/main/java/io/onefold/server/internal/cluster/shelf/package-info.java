/**
 * The fragments on this node's disks, and the calls by which other nodes store, read and delete them.
 */
@NullMarked
package io.onefold.server.internal.cluster.shelf;

import org.jspecify.annotations.NullMarked;
