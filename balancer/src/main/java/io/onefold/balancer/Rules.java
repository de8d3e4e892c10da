package io.onefold.balancer;

import java.util.Objects;

/**
 * What a plan must keep to, and what it optimises.
 *
 * @param maxPerServer how many components of a group may share a server; this outranks capacity
 * @param minimal whether to optimise only capacity and then transfers, both exactly, instead of the full score
 */
public record Rules(int maxPerServer, RackPolicy racks, boolean minimal) {
    /** Throws {@link IllegalArgumentException} if the limit is below 1, or a minimal plan is to mind racks. */
    public Rules {
        Objects.requireNonNull(racks, "racks");
        if (maxPerServer < 1) {
            throw new IllegalArgumentException("maxPerServer must be at least 1, not " + maxPerServer);
        }
        if (minimal && racks != RackPolicy.ANY) {
            throw new IllegalArgumentException("a minimal plan ignores racks");
        }
    }

    /** The full score, with groups on any racks. */
    public static Rules full(int maxPerServer) {
        return new Rules(maxPerServer, RackPolicy.ANY, false);
    }

    /** The best capacity with the fewest transfers, and nothing else. */
    public static Rules minimal(int maxPerServer) {
        return new Rules(maxPerServer, RackPolicy.ANY, true);
    }
}
