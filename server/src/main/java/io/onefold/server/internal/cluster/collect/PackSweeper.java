package io.onefold.server.internal.cluster.collect;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.core.internal.pack.PackEncoder;
import io.onefold.core.internal.storage.Location;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Span;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.rpc.Jobs;
import io.onefold.server.internal.cluster.shelf.Form;
import io.onefold.server.internal.cluster.survey.Census;
import io.onefold.server.internal.cluster.survey.Survey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

/** Goes through the packs of this steward's groups, copies what is needed of the sparse ones, and says which may go. */
final class PackSweeper {
    private static final int ROUND_PACKS = 1024;

    /** All nodes' packs of a round go into one entry of Raft's log, and must fit there. */
    private static final int ALL_NODES_ROUND_PACKS = 1 << 16;

    private static final int ROUND_FULL_PACKS = 16;
    private static final int SPARSE_DIVISOR = 10;
    private static final int SMALL_DIVISOR = 16;
    private static final int TABLE_BYTES_PER_ENTRY = 60;

    /** @param damagedPacks how many stay, since blocks that are needed cannot be read from them */
    record Round(List<Id> candidates, long writtenBytes, long damagedPacks, boolean last) {}

    private final PackParts parts;
    private final BlockStore blocks;
    private final Marks marks;
    private final Substitutes substitutes;
    private final Spool packs;
    private final ReentrantLock working = new ReentrantLock();
    private ByteSource page = new ByteSource(Bytes.EMPTY);

    PackSweeper(PackParts parts, BlockStore blocks, Marks marks, Scratch scratch) {
        this.parts = parts;
        this.blocks = blocks;
        this.marks = marks;
        substitutes = new Substitutes(parts, marks);
        packs = new Spool(scratch, 'p');
    }

    /** Only the packs that exist now are swept. */
    void list(Jobs.Pause pause) throws IOException {
        List<Id> stewards = marks.run().stewards();
        for (int group = 0; group < stewards.size(); group++) {
            if (stewards.get(group).equals(parts.control().self())) {
                Census.forEachPack(
                        parts.rpc(),
                        new Span(group, stewards.size()),
                        false,
                        pack -> packs.push(new ByteSink().id(pack).view()));
                pause.rest();
            }
        }
    }

    /** @param exposed whether repairs are owed, so that only packs that are all garbage may go */
    Round prepare(boolean exposed, Jobs.Pause pause) throws IOException {
        working.lock();
        try (Copier copier = new Copier(parts, blocks)) {
            List<Id> candidates = new ArrayList<>();
            int mostPacks = Math.min(
                    ROUND_PACKS, ALL_NODES_ROUND_PACKS / marks.run().nodes().size());
            boolean last = false;
            while (!last
                    && candidates.size() < mostPacks
                    && copier.writtenBytes() < ROUND_FULL_PACKS * parts.tools().packBytes()) {
                page = page.remaining() > 0 ? page : packs.pop();
                last = page.remaining() == 0;
                Id pack = last ? null : page.id();
                if (pack != null && empty(pack, exposed, copier)) {
                    candidates.add(pack);
                }
                pause.rest();
            }
            copier.finish();
            return new Round(candidates, copier.writtenBytes(), copier.damagedPacks(), last);
        } finally {
            working.unlock();
        }
    }

    /** Returns whether the pack should go, once the copier has finished. */
    private boolean empty(Id pack, boolean exposed, Copier copier) throws IOException {
        Survey survey = parts.surveyor().full(pack);
        PackContents contents = parts.reader().tableIfReadable(pack, survey);
        if (contents == null) {
            return !exposed;
        }
        if (exposed) {
            return contents.roots().isEmpty()
                    && substitutes
                            .irreplaceable(pack, contents.blocks(), (other, otherPack, block) -> false)
                            .isEmpty();
        }
        int parity = parts.control().erasure().parity();
        boolean isSecondRate = !survey.isConfirmed()
                || survey.forms().size() > 1
                || !survey.has(Form.CODED)
                || survey.margin() < parity
                || parts.control().state().damaged().contains(pack);
        // Of two equal copies, the one in the pack with the lower id stays.
        BitSet survivors = substitutes.irreplaceable(
                pack,
                contents.blocks(),
                (other, otherPack, block) -> otherPack.has(Form.CODED)
                        && otherPack.margin() >= parity
                        && (isSecondRate
                                || (other.base() == null && block.base() != null)
                                || other.place().pack().compareTo(pack) < 0));
        boolean isSmall = survey.forms().getFirst().length() < parts.tools().packBytes() / SMALL_DIVISOR
                && contents.blockCount() < PackEncoder.FULL_BLOCKS / SMALL_DIVISOR;
        return (isSecondRate || isSmall || isSparse(contents, survivors)) && copier.copy(pack, contents, survivors);
    }

    private static boolean isSparse(PackContents contents, BitSet survivors) throws CorruptDataException {
        long deadBytes = 0;
        long allBytes = 0;
        for (int ordinal = 0; ordinal < contents.blockCount(); ordinal++) {
            Location block = contents.locate(ordinal);
            long bytes = TABLE_BYTES_PER_ENTRY
                    + (long) block.info().storedLength()
                            * block.frame().storedLength()
                            / Math.max(1, block.frame().length());
            allBytes += bytes;
            deadBytes += survivors.get(ordinal) ? 0 : bytes;
        }
        return deadBytes * SPARSE_DIVISOR >= allBytes;
    }

    /**
     * The last word on a doomed pack, once every pin that could rely on it is marked. Safety rests on this alone, and not on
     * how the pack was chosen.
     */
    boolean mayGo(Id pack) throws IOException {
        Survey survey = parts.surveyor().certain(pack);
        PackContents contents = parts.reader().tableIfReadable(pack, survey);
        if (contents == null) {
            return Layout.wholeIn(parts.control().layout().groupOf(pack))
                            == survey.code().fragments()
                    && survey.unheard() == 0
                    && !marks.isNeeded(pack);
        }
        return substitutes
                .irreplaceable(
                        pack,
                        contents.blocks(),
                        (other, otherPack, block) -> otherPack.margin()
                                >= Math.min(survey.margin(), survey.code().parity()))
                .isEmpty();
    }
}
