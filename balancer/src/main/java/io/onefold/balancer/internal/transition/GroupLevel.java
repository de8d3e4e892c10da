package io.onefold.balancer.internal.transition;

import io.onefold.balancer.Level;

/** One group, as it lies on devices, on servers or on racks. */
record GroupLevel(int group, Level level) {}
