package io.onefold.core.internal.blob;

import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.block.Located;
import io.onefold.core.internal.block.Planner;
import io.onefold.core.internal.block.WriteSet;
import io.onefold.core.internal.cut.Cutter;
import io.onefold.core.internal.cut.Piece;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.List;

/** Makes blobs out of parts of others. Whole subtrees are shared as they are. */
public final class BlobEditor {
    /** No stream's tree is this high. A tree that joining has made higher is opened, which keeps range reads short. */
    private static final int MAX_SHARED_HEIGHT = 8;

    private final BlockStore blocks;
    private final Planner planner;
    private final WriteSet writes;
    private final TreeBuilder tree;

    public BlobEditor(BlobTools tools, WriteSet writes) {
        this.blocks = tools.blocks();
        this.planner = tools.planner();
        this.writes = writes;
        tree = new TreeBuilder(planner, writes);
    }

    public void append(Extent extent, long offset, long length) throws IOException {
        if (length == extent.size() && extent.height() <= MAX_SHARED_HEIGHT) {
            tree.add(extent);
            return;
        }
        switch (extent) {
            case Extent.Zeros zeros -> tree.add(new Extent.Zeros(length));
            case Extent.Literal literal ->
                tree.add(new Extent.Literal(literal.bytes().slice((int) offset, (int) length)));
            case Extent.Data data -> appendEdge(data, (int) offset, (int) length);
            case Extent.Node node -> {
                long start = 0;
                for (Extent child : ExtentFormat.children(node, blocks.reader())) {
                    long from = Math.max(offset, start);
                    long to = Math.min(offset + length, start + child.size());
                    if (from < to) {
                        append(child, from - start, to - from);
                    }
                    start += child.size();
                }
            }
        }
    }

    private void appendEdge(Extent.Data data, int offset, int length) throws IOException {
        Located block = blocks.reader().locate(List.of(data.address())).getFirst();
        ExtentFormat.requireMatch(data, block.info());
        Bytes edge = blocks.reader().read(block).body().slice(offset, length);
        Batch.plan(List.of(new Piece(edge, length <= Cutter.MAX_LITERAL_BYTES)), planner)
                .apply(writes, tree, (address, at) -> {});
    }

    public Extent finish() throws IOException {
        writes.requireRoomForData();
        return tree.finish();
    }
}
