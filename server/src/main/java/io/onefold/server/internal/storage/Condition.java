package io.onefold.server.internal.storage;

import io.onefold.core.Protection;
import io.onefold.server.internal.node.Logbook;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a store would survive now, and when it was last looked after. Each component is a key of the JSON reports.
 *
 * @param nodes how many a cluster has, and 0 for a store on one machine
 * @param survivableFailures how many more folders may fail, or in a cluster nodes; negative if data may be lost already
 * @param damagedReads how often a read has had to decode around damage, since the store was opened
 */
public record Condition(
        int dataFragments,
        int parityFragments,
        int nodes,
        int folders,
        int lostFolders,
        int survivableFailures,
        boolean repairsOwed,
        long damagedReads,
        boolean writable,
        boolean encrypted,
        @Nullable Instant lastCollection,
        @Nullable Instant lastScrub) {

    /** {@code lost} counts folders, and may include some that the engine has not missed yet. */
    public static Condition of(Protection protection, int lost, int nodes, Logbook logbook) {
        return new Condition(
                protection.dataFragments(),
                protection.parityFragments(),
                nodes,
                protection.folders(),
                lost,
                protection.survivableFailures() - (lost - protection.lostFolders()),
                protection.owesRepairs() || lost > 0,
                protection.damagedReads(),
                protection.isWritable(),
                protection.isEncrypted(),
                logbook.last(Logbook.Event.COLLECTED).orElse(null),
                logbook.last(Logbook.Event.SCRUBBED).orElse(null));
    }

    /** As {@code --erasure} spells it. */
    public String erasure() {
        return dataFragments + "+" + parityFragments;
    }

    /** One word for monitoring: the worst that holds. */
    public String status() {
        if (survivableFailures < 0) {
            return "damaged";
        }
        if (!writable) {
            return "read-only";
        }
        return repairsOwed ? "degraded" : "ok";
    }
}
