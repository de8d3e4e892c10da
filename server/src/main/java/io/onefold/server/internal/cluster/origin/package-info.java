/**
 * The three ways in which a cluster gets its first map and its first roots: empty, from a single store, or from the fragments that
 * an earlier Raft group left behind. Each runs on one node, once all the founders have enrolled, and may be repeated after a crash.
 */
@NullMarked
package io.onefold.server.internal.cluster.origin;

import org.jspecify.annotations.NullMarked;
