package io.onefold.tiering.internal.dedup;

import io.onefold.core.Address;
import io.onefold.tiering.internal.format.Coding;
import io.onefold.tiering.internal.format.Offer;

/**
 * A use of a block, on its way to that block's bucket of the index.
 *
 * @param offer its size is 0 if the page's site is not known to have the block
 * @param mustBeHot whether it is the base of a delta that is hot
 */
public record Demand(Use use, Offer offer, boolean mustBeHot) {
    public static final Coding<Demand> CODING = new Coding<>(
            (demand, sink) -> {
                demand.use.writeTo(sink);
                demand.offer.writeBody(sink.u8(demand.mustBeHot ? 1 : 0).address(demand.address()));
            },
            source -> {
                Use use = Use.readFrom(source);
                boolean mustBeHot = source.u8() == 1;
                return new Demand(use, Offer.readBody(source.address(), source), mustBeHot);
            });

    public Address address() {
        return offer.address();
    }

    /** What this use asks of the base of the delta that answers it: the base inherits its need and its class. */
    public Demand onBase(Address base, int offeredBytes, boolean isHot) {
        return new Demand(use.base(), new Offer(base, offeredBytes, null, 0, offer.need()), isHot);
    }
}
