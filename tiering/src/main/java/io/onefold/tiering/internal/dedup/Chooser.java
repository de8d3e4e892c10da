package io.onefold.tiering.internal.dedup;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.format.Indexed;
import io.onefold.tiering.internal.format.Offer;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whether a block that recipes ask for has a copy that will do, or gets a new one. */
record Chooser(ClassPolicy policy, Set<Long> damaged) implements Serializable {
    sealed interface Choice {}

    record Present(Indexed.Copy copy) implements Choice {}

    record Upload(Wanted wanted) implements Choice {}

    Choice choose(Address address, Tally tally) throws CorruptDataException {
        Indexed known = tally.known();
        Indexed.Copy copy = known == null ? null : bestOf(known.copies(), tally.isBase());
        boolean needsHotCopy = copy != null
                && copy.isCold()
                && tally.isOffered()
                && (tally.mustBeHot() || policy.wantsHotCopy(copy.bytes(), wholeNeed(tally)));
        if (copy != null && !needsHotCopy) {
            return new Present(copy);
        }
        if (!tally.isOffered()) {
            throw new CorruptDataException(
                    "the tier's index lacks block " + address + ", which is the base of a delta");
        }
        Offer offer = tally.offer(address);
        return new Upload(new Wanted(
                tally.source(),
                offer,
                copy == null && !tally.mustBeHot() && policy.wantsCold(offer.bytes(), wholeNeed(tally))));
    }

    /** That of the batch's files and the tier's together. */
    private Need wholeNeed(Tally tally) {
        Indexed known = tally.known();
        return known == null ? tally.need() : known.need().plus(tally.need(), policy.today());
    }

    /** While any container is damaged, no delta is trusted, since its base may be there. */
    private Indexed.@Nullable Copy bestOf(List<Indexed.Copy> copies, boolean mustBeWhole) {
        Indexed.Copy best = null;
        for (Indexed.Copy copy : copies) {
            boolean counts = damaged.isEmpty()
                    ? copy.isWhole() || !mustBeWhole
                    : copy.isWhole() && !damaged.contains(copy.slot().container());
            if (counts && (best == null || rank(copy) > rank(best))) {
                best = copy;
            }
        }
        return best;
    }

    private static int rank(Indexed.Copy copy) {
        return (copy.isCold() ? 0 : 2) + (copy.isWhole() ? 1 : 0);
    }
}
