/** Chooses temporary homes from one group's view and the free space. It looks at each device once for a component. */
@NullMarked
package io.onefold.balancer.internal.failover;

import org.jspecify.annotations.NullMarked;
