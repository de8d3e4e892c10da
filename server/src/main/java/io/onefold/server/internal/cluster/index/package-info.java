/**
 * The block index across nodes. Each group's keys are on M+1 nodes. An address has a set of copies that writers only add to, so
 * the nodes need no common order of writes; whether a copy may be relied on is asked of its pack.
 */
@NullMarked
package io.onefold.server.internal.cluster.index;

import org.jspecify.annotations.NullMarked;
