package io.onefold.tiering.internal.gc;

import io.onefold.core.CorruptDataException;
import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.dedup.Tally;
import io.onefold.tiering.internal.format.Indexed;
import io.onefold.tiering.internal.format.Slot;
import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.Set;

/** Chooses the one copy of a block that a collection keeps. */
record Keeper(ClassPolicy policy, Set<Long> damaged) implements Serializable {
    /** The best: a sound one, then a whole one, then one of the cheaper class, then the newest. {@code baseless} deltas are not sound. */
    Indexed.Copy forReading(Indexed block, Tally tally, Set<Slot> baseless) {
        return Collections.max(block.copies(), preference(block, tally, baseless));
    }

    /** The best whole one. It differs from the other only if that is a delta because every whole one is damaged. */
    Indexed.Copy asBase(Indexed block, Tally tally) throws CorruptDataException {
        return block.copies().stream()
                .filter(Indexed.Copy::isWhole)
                .max(preference(block, tally, Set.of()))
                .orElseThrow(() ->
                        new CorruptDataException("the tier's index has no whole copy of the base " + block.address()));
    }

    boolean isSoundAsBase(Indexed base) {
        return base.copies().stream()
                .anyMatch(
                        copy -> copy.isWhole() && !damaged.contains(copy.slot().container()));
    }

    /** With damage about, a delta may be read though its block is a base too, and that must not change the choice. */
    private Comparator<Indexed.Copy> preference(Indexed block, Tally tally, Set<Slot> baseless) {
        int bytes = block.copies().getFirst().bytes();
        boolean wantsCold = !tally.mustBeHot() && policy.keepsCold(bytes, tally.need());
        return Comparator.comparing((Indexed.Copy copy) ->
                        !damaged.contains(copy.slot().container()) && !baseless.contains(copy.slot()))
                .thenComparing(Indexed.Copy::isWhole)
                .thenComparing(copy -> (copy.isWhole() || damaged.isEmpty()) && copy.isCold() == wantsCold)
                .thenComparing(Indexed.Copy::slot);
    }
}
