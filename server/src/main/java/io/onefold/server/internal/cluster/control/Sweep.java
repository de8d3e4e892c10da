package io.onefold.server.internal.cluster.control;

import io.onefold.core.Address;
import io.onefold.core.internal.format.Id;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The state of collection.
 *
 * @param doomed packs that may soon be deleted, so that no write may come to rely on them
 * @param dead packs that nothing needs, and that anyone may delete
 * @param changes how often a collection has changed those two
 * @param seals how often small packs were forgotten, which happens far more often
 */
public record Sweep(long epoch, @Nullable Run run, SortedSet<Id> doomed, SortedSet<Id> dead, long changes, long seals) {
    static final Sweep NONE = new Sweep(0, null, new TreeSet<>(), new TreeSet<>(), 0, 0);

    /**
     * The collection under way. It ends if any node starts, stops or comes back, since that one's pins or marks are not heard.
     *
     * @param stewards for each group, the node that marks its blocks and sweeps its packs
     * @param roots what they named when it began
     */
    public record Run(Id coordinator, List<Id> nodes, List<Id> stewards, List<Address> roots) {
        public Id stewardOf(long firstBits) {
            return stewards.get(Span.groupOf(firstBits, stewards.size()));
        }
    }

    public boolean isRunning(long number) {
        return run != null && epoch == number;
    }

    public boolean condemns(Id pack) {
        return doomed.contains(pack) || dead.contains(pack);
    }

    Sweep ended() {
        return run == null ? this : new Sweep(epoch, null, new TreeSet<>(), dead, changes + 1, seals);
    }

    Sweep with(SortedSet<Id> nextDoomed, SortedSet<Id> nextDead) {
        return new Sweep(epoch, run, nextDoomed, nextDead, changes + 1, seals);
    }

    Sweep afterSeal(SortedSet<Id> nextDead) {
        return new Sweep(epoch, run, doomed, nextDead, changes, seals + 1);
    }
}
