package io.onefold.server.internal.cluster.collect;

import static java.util.Objects.requireNonNull;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.collect.PackScan;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.core.internal.pack.PackStyle;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.pack.Publisher;
import io.onefold.server.internal.cluster.pack.SpooledPack;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Copies blocks into new packs, in their order. */
final class Copier implements Closeable {
    private final PackParts parts;
    private final BlockStore blocks;
    private final Map<PackStyle, SpooledPack> writers = new EnumMap<>(PackStyle.class);

    /** What the packs being written have, since several old ones may hold the same block. */
    private final Map<PackStyle, Set<BlockInfo>> added = new EnumMap<>(PackStyle.class);

    private long writtenBytes;
    private long damagedPacks;

    Copier(PackParts parts, BlockStore blocks) {
        this.parts = parts;
        this.blocks = blocks;
    }

    long writtenBytes() {
        return writtenBytes;
    }

    long damagedPacks() {
        return damagedPacks;
    }

    /** Returns whether all could be read. */
    boolean copy(Id pack, PackContents contents, BitSet ordinals) throws IOException {
        PackScan scan = new PackScan(pack, contents, blocks);
        boolean suspect = parts.control().state().damaged().contains(pack);
        for (int ordinal = ordinals.nextSetBit(0); ordinal >= 0; ordinal = ordinals.nextSetBit(ordinal + 1)) {
            StoredBlock block;
            try {
                if (suspect) {
                    scan.verified(ordinal);
                }
                block = scan.stored(ordinal);
            } catch (CorruptDataException e) {
                parts.index().markDamaged(pack, String.valueOf(e.getMessage()));
                damagedPacks += parts.control().state().damaged().contains(pack) ? 1 : 0;
                return false;
            }
            add(block.info().kind() == BlockKind.METADATA ? PackStyle.METADATA : contents.style(), block);
        }
        return true;
    }

    private void add(PackStyle style, StoredBlock block) throws IOException {
        if (!added.computeIfAbsent(style, unused -> new HashSet<>()).add(block.info())) {
            return;
        }
        SpooledPack writer = writers.get(style);
        if (writer == null) {
            writer = parts.create(style, Publisher.Purpose.COPY);
            writers.put(style, writer);
        }
        writer.add(block);
        if (writer.isFull()) {
            finish(style);
        }
    }

    private void finish(PackStyle style) throws IOException {
        writtenBytes += requireNonNull(writers.get(style)).finish(List.of());
        writers.remove(style);
        added.remove(style);
    }

    void finish() throws IOException {
        for (PackStyle style : List.copyOf(writers.keySet())) {
            finish(style);
        }
    }

    @Override
    public void close() {
        writers.values().forEach(SpooledPack::discard);
    }
}
