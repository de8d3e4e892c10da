package io.onefold.balancer;

/** What to do about racks, as far as capacity and the resilience of servers and devices allow. */
public enum RackPolicy {
    /** A group may lie on any racks. */
    ANY,
    /** Keep each group in one rack, so that rebuilding it stays there. */
    TOGETHER,
    /** Spread each group evenly over the racks, to survive the loss of one. */
    SPREAD
}
