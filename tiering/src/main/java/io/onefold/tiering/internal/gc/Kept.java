package io.onefold.tiering.internal.gc;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.tiering.internal.cost.RewritePolicy;
import io.onefold.tiering.internal.dedup.Packer;
import io.onefold.tiering.internal.dedup.Tally;
import io.onefold.tiering.internal.format.Coding;
import io.onefold.tiering.internal.format.Indexed;
import io.onefold.tiering.internal.format.Slot;
import java.util.List;

/** The copy of a block that stays, on its way to its container. */
record Kept(Indexed block, RewritePolicy.Freedom freedom) {
    private static final List<RewritePolicy.Freedom> FREEDOMS = List.of(RewritePolicy.Freedom.values());

    static final Coding<Kept> CODING = new Coding<>(
            (kept, sink) -> Indexed.CODING.writer().accept(kept.block, sink.u8(FREEDOMS.indexOf(kept.freedom))),
            source -> {
                RewritePolicy.Freedom freedom = FREEDOMS.get(source.u8());
                return new Kept(Indexed.CODING.reader().read(source), freedom);
            });

    static Kept of(Address address, Tally tally, Indexed.Copy copy) {
        return new Kept(new Indexed(address, tally.need(), List.of(copy)), freedomOf(tally, copy));
    }

    /** A delta is never made hot here, since its base might not follow. */
    private static RewritePolicy.Freedom freedomOf(Tally tally, Indexed.Copy copy) {
        if (copy.isWhole() && tally.mustBeHot()) {
            return RewritePolicy.Freedom.STAYS_HOT;
        }
        if (!copy.isWhole() && copy.isCold()) {
            return RewritePolicy.Freedom.STAYS_COLD;
        }
        return tally.need().references() < requireNonNull(tally.known()).need().references()
                ? RewritePolicy.Freedom.FADING
                : RewritePolicy.Freedom.ANY;
    }

    Indexed.Copy copy() {
        return block.copies().getFirst();
    }

    Slot slot() {
        return copy().slot();
    }

    /** What a policy is told of it, in a container that turned out {@code scale} times as large as it was planned. */
    RewritePolicy.Live live(double scale) {
        return new RewritePolicy.Live((int) Math.ceil(Packer.weightOf(copy().bytes()) * scale), block.need(), freedom);
    }

    Indexed at(Slot slot) {
        return new Indexed(
                block.address(), block.need(), List.of(new Indexed.Copy(slot, copy().bytes(), copy().base())));
    }
}
