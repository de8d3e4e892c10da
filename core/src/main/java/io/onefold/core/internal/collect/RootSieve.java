package io.onefold.core.internal.collect;

import io.onefold.core.Address;
import io.onefold.core.internal.index.RootTable;
import io.onefold.core.internal.model.RootRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Sorts a pack's root records into those that must be carried on and those that may go.
 *
 * @param kept the changes that still hold, with their sequence numbers
 * @param spent the tombstones that have outlived every older record of their roots
 * @param stale how many changes newer ones have replaced
 * @param outlivesTombstone whether one of those would revive a deleted root, if its tombstone went first
 */
record RootSieve(List<RootRecord> kept, List<RootTable.Value> spent, int stale, boolean outlivesTombstone) {
    /** No tombstone up to {@code cleanSequence} has an older record anywhere. */
    static RootSieve of(List<RootRecord> records, RootTable roots, long cleanSequence) throws IOException {
        List<RootRecord> kept = new ArrayList<>();
        List<RootTable.Value> spent = new ArrayList<>();
        int stale = 0;
        boolean outlivesTombstone = false;
        for (RootRecord record : records) {
            Map<String, Optional<Address>> holding = new LinkedHashMap<>();
            for (Map.Entry<String, Optional<Address>> change : record.targets().entrySet()) {
                RootTable.Value current = roots.packed(change.getKey());
                // The numbers in a forgotten pack may have been given out again.
                if (current.sequence() != record.sequence() || !current.target().equals(change.getValue())) {
                    stale++;
                    outlivesTombstone |=
                            change.getValue().isPresent() && current.target().isEmpty();
                } else if (current.target().isEmpty() && current.sequence() <= cleanSequence) {
                    spent.add(current);
                } else {
                    holding.put(change.getKey(), change.getValue());
                }
            }
            if (!holding.isEmpty()) {
                kept.add(new RootRecord(record.sequence(), holding));
            }
        }
        return new RootSieve(kept, spent, stale, outlivesTombstone);
    }
}
