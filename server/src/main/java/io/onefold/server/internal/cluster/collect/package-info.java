/**
 * Collection across the cluster. Each group's steward marks its addresses and sweeps its packs; a pack is deleted only after Raft
 * has told every writer not to rely on it, and their pins have been heard once more.
 */
@NullMarked
package io.onefold.server.internal.cluster.collect;

import org.jspecify.annotations.NullMarked;
