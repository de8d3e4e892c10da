/**
 * Requests between nodes. Everything above this package sees only {@link io.onefold.server.internal.cluster.net.Network},
 * so a simulation can lose, delay and repeat its messages.
 */
@NullMarked
package io.onefold.server.internal.cluster.net;

import org.jspecify.annotations.NullMarked;
