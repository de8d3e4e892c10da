package io.onefold.server.internal.storage;

import io.onefold.core.Protection;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.node.Logbook;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a store would survive now, and when it was last looked after. Each component is a key of the JSON reports.
 *
 * @param survivableFailures how many more folders may fail; negative if data may be lost already
 * @param damagedReads how often a read has had to decode around damage, since the store was opened
 */
public record Condition(
        int dataFragments,
        int parityFragments,
        int folders,
        int lostFolders,
        int survivableFailures,
        boolean repairsOwed,
        long damagedReads,
        boolean writable,
        boolean encrypted,
        @Nullable Instant lastCollection,
        @Nullable Instant lastScrub) {

    /** The engine notices that a folder has vanished only when it next needs it, so those are counted here too. */
    static Condition of(Protection protection, DataFolders folders, Logbook logbook) {
        int lost = Math.max(
                protection.lostFolders(),
                protection.folders() - folders.present().size());
        return new Condition(
                protection.dataFragments(),
                protection.parityFragments(),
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
