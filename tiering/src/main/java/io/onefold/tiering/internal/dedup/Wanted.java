package io.onefold.tiering.internal.dedup;

import io.onefold.tiering.internal.format.Coding;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Offer;

/** A new copy of a block, on its way to the page whose site uploads it. Its offer has the need of all its uses. */
record Wanted(Use use, Offer offer, boolean isCold) {
    static final Coding<Wanted> CODING = new Coding<>(
            (wanted, sink) -> Demand.CODING.writer().accept(new Demand(wanted.use, wanted.offer, !wanted.isCold), sink),
            source -> {
                Demand demand = Demand.CODING.reader().read(source);
                return new Wanted(demand.use(), demand.offer(), !demand.mustBeHot());
            });

    static final int RANKS = 2 * Ids.PAGE_ENTRIES;

    /** Its place among its page's uses. A base comes just before the first delta that needs it, so a restore finds them together. */
    int rank() {
        return 2 * Ids.indexAt(use.position()) + (use.isBase() ? 0 : 1);
    }
}
