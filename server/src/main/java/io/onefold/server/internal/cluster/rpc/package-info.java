/**
 * Calls between the members of one cluster. Each carries what its sender has heard from Raft, so that the receiver can catch
 * up first or refuse one that rests on an old map.
 */
@NullMarked
package io.onefold.server.internal.cluster.rpc;

import org.jspecify.annotations.NullMarked;
