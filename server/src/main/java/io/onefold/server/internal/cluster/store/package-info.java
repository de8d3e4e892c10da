/**
 * One node's engine over the cluster: the block store's three interfaces, and the joining of all the parts behind them.
 */
@NullMarked
package io.onefold.server.internal.cluster.store;

import org.jspecify.annotations.NullMarked;
