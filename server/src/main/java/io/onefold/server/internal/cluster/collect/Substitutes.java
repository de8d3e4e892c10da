package io.onefold.server.internal.cluster.collect;

import io.onefold.core.Address;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.server.internal.cluster.index.Copies;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.shelf.Form;
import io.onefold.server.internal.cluster.survey.Survey;
import java.io.IOException;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Decides whether other packs can stand in for a pack's copies of its blocks. */
record Substitutes(PackParts parts, Marks marks) {
    /** Says whether another pack that is sound and stays will do. */
    interface Choice {
        boolean accepts(IndexEntry other, Survey otherPack, BlockInfo block);
    }

    /** The ordinals of the blocks that are needed, and for which no copy that the choice accepts is elsewhere. */
    BitSet irreplaceable(Id pack, List<BlockInfo> blocks, Choice choice) throws IOException {
        List<Integer> reasons = marks.of(blocks);
        List<Integer> needed = IntStream.range(0, blocks.size())
                .filter(ordinal ->
                        Mark.needs(reasons.get(ordinal), blocks.get(ordinal).base()))
                .boxed()
                .toList();
        Iterator<Copies> copies = parts.index()
                .copiesOf(needed.stream()
                        .map(ordinal -> blocks.get(ordinal).address())
                        .toList())
                .iterator();
        BitSet alone = new BitSet();
        for (int ordinal : needed) {
            alone.set(ordinal, !hasSubstitute(pack, blocks.get(ordinal), copies.next(), choice));
        }
        return alone;
    }

    private boolean hasSubstitute(Id pack, BlockInfo block, Copies copies, Choice choice) throws IOException {
        for (IndexEntry other : copies.entries()) {
            Id otherPack = other.place().pack();
            Address base = other.base();

            if (!otherPack.equals(pack)
                    && (base == null || base.equals(block.base()))
                    && !parts.control().state().damaged().contains(otherPack)
                    && parts.surveyor().protects(otherPack)) {
                Survey survey = parts.surveyor().full(otherPack);
                // A small pack's writer deletes it once it has made a copy, and that may be this very pack.
                if (!survey.has(Form.SMALL) && choice.accepts(other, survey, block)) {
                    return true;
                }
            }
        }
        return false;
    }
}
