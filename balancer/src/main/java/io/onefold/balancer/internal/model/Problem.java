package io.onefold.balancer.internal.model;

import io.onefold.balancer.RackPolicy;
import io.onefold.balancer.Rules;

/** What a plan is asked for. There are enough servers for the limit. */
public record Problem(Hierarchy hierarchy, int groups, int width, Rules rules, Origin origin) {
    /** The searches vary their order by this seed alone, so equal problems get equal answers. */
    public static final long SEED = 0x5EED;

    public int components() {
        return groups * width;
    }

    /** The most components of a group on one server. */
    public int limit() {
        return Math.min(rules.maxPerServer(), width);
    }

    /** The most components that the limit allows on one server. */
    public int serverRoom() {
        return limit() * groups;
    }

    public RackPolicy racks() {
        return hierarchy.racks() > 1 ? rules.racks() : RackPolicy.ANY;
    }
}
