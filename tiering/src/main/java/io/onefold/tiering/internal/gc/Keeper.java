package io.onefold.tiering.internal.gc;

import io.onefold.core.CorruptDataException;
import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.dedup.Tally;
import io.onefold.tiering.internal.format.Indexed;
import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.Set;

/** Chooses the one copy of a block that a collection keeps. */
record Keeper(ClassPolicy policy, Set<Long> damaged) implements Serializable {
    /** The best: a sound one, then a whole one, then one of the cheaper class, then the newest. */
    Indexed.Copy forReading(Indexed block, Tally tally) {
        return Collections.max(block.copies(), preference(block, tally));
    }

    /** The best whole one. It differs from the other only if that is a delta because every whole one is damaged. */
    Indexed.Copy asBase(Indexed block, Tally tally) throws CorruptDataException {
        return block.copies().stream()
                .filter(Indexed.Copy::isWhole)
                .max(preference(block, tally))
                .orElseThrow(() ->
                        new CorruptDataException("the tier's index has no whole copy of the base " + block.address()));
    }

    /** With damage about, the newest delta is the one whose base is known to be sound. */
    private Comparator<Indexed.Copy> preference(Indexed block, Tally tally) {
        int bytes = block.copies().getFirst().bytes();
        boolean wantsCold = !tally.mustBeHot() && policy.keepsCold(bytes, tally.need());
        return Comparator.comparing(
                        (Indexed.Copy copy) -> !damaged.contains(copy.slot().container()))
                .thenComparing(Indexed.Copy::isWhole)
                .thenComparing(copy -> (copy.isWhole() || damaged.isEmpty()) && copy.isCold() == wantsCold)
                .thenComparing(Indexed.Copy::slot);
    }
}
