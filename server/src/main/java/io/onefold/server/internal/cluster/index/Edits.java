package io.onefold.server.internal.cluster.index;

import io.onefold.core.Address;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.storage.BlockIndex;
import io.onefold.core.internal.storage.IndexEntry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What packs mean for the index. */
final class Edits {
    private Edits() {}

    /** With {@code fresh}, the blocks are new, so they take over their features and count at their bases. */
    static List<Edit> adding(Id pack, List<BlockInfo> blocks, boolean fresh) {
        List<Edit> edits = new ArrayList<>();
        Map<Address, BlockIndex.BaseUse> uses = new LinkedHashMap<>();
        for (int ordinal = 0; ordinal < blocks.size(); ordinal++) {
            BlockInfo block = blocks.get(ordinal);
            ByteSink entry = new ByteSink();
            Copies.write(entry, IndexEntry.of(new Place(pack, ordinal), block));
            edits.add(new Edit(Edit.Kind.ADD, block.address().toBytes(), entry.view()));
            Address base = block.base();
            if (fresh) {
                edits.addAll(ofFeatures(Edit.Kind.POINT, block));
            }
            if (fresh && base != null) {
                uses.merge(base, BlockIndex.BaseUse.NONE.plus(block.storedLength()), BlockIndex.BaseUse::plus);
            }
        }
        uses.forEach((base, use) -> edits.add(new Edit(
                Edit.Kind.COUNT,
                base.toBytes(),
                new ByteSink().id(pack).varint(use.deltas()).varint(use.bytes()).view())));
        return edits;
    }

    static Edit removing(byte[] address, Id pack) {
        return new Edit(Edit.Kind.REMOVE, address, new ByteSink().id(pack).view());
    }

    static List<Edit> ofFeatures(Edit.Kind kind, BlockInfo block) {
        return block.sketch().stream()
                .map(feature -> new Edit(
                        kind, IndexKeys.of(feature), Bytes.of(block.address().toBytes())))
                .toList();
    }
}
