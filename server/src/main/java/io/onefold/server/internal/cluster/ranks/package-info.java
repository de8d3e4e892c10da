/** Carries a checkpoint's collectives over the nodes' transport. It has nothing else to do with a cluster. */
@NullMarked
package io.onefold.server.internal.cluster.ranks;

import org.jspecify.annotations.NullMarked;
