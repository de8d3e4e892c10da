package io.onefold.core.internal.collect;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.block.Located;
import io.onefold.core.internal.delta.Sketcher;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.index.IndexLease;
import io.onefold.core.internal.index.PackRecord;
import io.onefold.core.internal.local.LocalStorage;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.core.internal.pack.PackStyle;
import io.onefold.core.internal.storage.Frame;
import io.onefold.core.internal.storage.IndexEntry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stores deltas whole when their base lives only for one or two of them, and they would take less room without it. */
final class Unchainer {
    private static final int MAX_UNSETTLED = 8192;

    private final LocalStorage storage;
    private final BlockStore blocks;
    private final Sketcher sketcher;
    private final IndexLease lease;
    private final MarkSet marks;
    private final Compactor compactor;
    private final List<Place> replacedDeltas = new ArrayList<>();
    private final List<Place> freedBases = new ArrayList<>();

    /** The bases go only later, so until then the whole copies take room of their own. */
    private long roomBytes;

    Unchainer(
            LocalStorage storage,
            BlockStore blocks,
            Sketcher sketcher,
            IndexLease lease,
            MarkSet marks,
            Compactor compactor) {
        this.storage = storage;
        this.blocks = blocks;
        this.sketcher = sketcher;
        this.lease = lease;
        this.marks = marks;
        this.compactor = compactor;
        roomBytes = (storage.folders().freeBytes() - storage.reserveBytes())
                / 2
                * storage.folders().erasure().data();
    }

    void visit(PackRecord pack, PackContents contents) throws IOException {

        List<BlockInfo> infos = contents.blocks();
        List<BlockInfo> deltas = marks.live(pack.id()).stream()
                .mapToObj(infos::get)
                .filter(info -> info.base() != null)
                .toList();
        Iterator<@Nullable IndexEntry> bases = storage.index()
                .findPacked(deltas.stream()
                        .map(delta -> requireNonNull(delta.base()))
                        .toList())
                .iterator();
        for (BlockInfo delta : deltas) {
            IndexEntry base = bases.next();
            int keepers = base == null || base.damaged() ? MarkSet.MANY : marks.keptOnlyBy(base.place());
            if (keepers == 1) {
                consider(List.of(delta.address()), contents.style());
            } else if (keepers == 2) {
                pair(delta, contents.style());
            }
        }
        if (replacedDeltas.size() >= MAX_UNSETTLED) {
            settle();
        }
    }

    /** Two whole blocks are smaller than one and two deltas only if both deltas are large. */
    private void pair(BlockInfo delta, PackStyle style) throws IOException {
        Bytes key = new ByteSink().u8('p').address(requireNonNull(delta.base())).view();
        byte[] first = lease.getScratch(key);
        if (first == null) {
            lease.putScratch(key, delta.address().toBytes());
        } else if (!Arrays.equals(first, delta.address().toBytes())) {
            consider(List.of(Address.readFrom(ByteBuffer.wrap(first)), delta.address()), style);
        }
    }

    private void consider(List<Address> addresses, PackStyle style) throws IOException {
        List<Located> deltas;
        List<StoredBlock> wholes = new ArrayList<>();
        try {
            deltas = blocks.reader().locate(addresses);
            if (!saves(deltas)) {
                return;
            }
            for (Located delta : deltas) {
                PlainBlock plain = blocks.reader().read(delta);
                BlockInfo info = BlockInfo.whole(delta.info().address(), plain);
                wholes.add(new StoredBlock(info.withSketch(sketcher.sketch(info, plain.body())), plain.body()));
            }
        } catch (CorruptDataException e) {
            return;
        }
        for (StoredBlock whole : wholes) {
            compactor.add(style, whole);
            roomBytes -= whole.bytes().length();
        }
        deltas.forEach(delta -> replacedDeltas.add(delta.copy().place()));
        freedBases.add(requireNonNull(deltas.getFirst().base()).copy().place());
    }

    /** The blocks are like their base, so they are taken to compress as well as its frame did. */
    private boolean saves(List<Located> deltas) {
        Located base = deltas.getFirst().base();
        if (base == null
                || roomBytes <= 0
                || deltas.stream()
                        .anyMatch(delta ->
                                !base.info().address().equals(delta.info().base()))) {
            return false;
        }
        Frame frame = base.location().frame();
        long grownBytes =
                deltas.stream().mapToLong(delta -> delta.info().length()).sum()
                        - base.info().length();
        long deltaBytes =
                deltas.stream().mapToLong(delta -> delta.info().storedLength()).sum();
        return grownBytes * frame.storedLength() / frame.length() < deltaBytes;
    }

    /** Makes the whole copies durable, and only then gives up what they replace. */
    void settle() throws IOException {
        compactor.flush();
        for (Place delta : replacedDeltas) {
            marks.clear(delta);
        }
        for (Place base : freedBases) {
            if (marks.keptOnlyBy(base) < MarkSet.MANY) {
                marks.clear(base);
            }
        }
        replacedDeltas.clear();
        freedBases.clear();
    }
}
