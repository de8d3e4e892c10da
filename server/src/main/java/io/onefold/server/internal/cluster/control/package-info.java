/**
 * What the nodes agree on through Raft: members, the group map, roots and the state of collection. All of it is immutable,
 * and its JSON, with these field names, is a stored format.
 */
@NullMarked
package io.onefold.server.internal.cluster.control;

import org.jspecify.annotations.NullMarked;
