package io.onefold.core.internal.blob;

import io.onefold.core.Address;
import io.onefold.core.internal.block.Plan;
import io.onefold.core.internal.block.Planner;
import io.onefold.core.internal.block.Trail;
import io.onefold.core.internal.block.WriteSet;
import io.onefold.core.internal.cut.Piece;
import io.onefold.core.internal.digest.Sha256;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.PlainBlock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.ObjLongConsumer;

/** The pieces cut from one buffer, with a plan for each that needs a block. */
record Batch(List<Piece> pieces, BitSet zeros, List<Plan> plans) {

    /** The costly part of a write. It runs on any thread. */
    static Batch plan(List<Piece> pieces, Planner planner) throws IOException {
        BitSet zeros = new BitSet();
        List<PlainBlock> blocks = new ArrayList<>();
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            zeros.set(i, !piece.literal() && piece.bytes().isAllZero());
            if (!piece.literal() && !zeros.get(i)) {
                blocks.add(PlainBlock.data(piece.bytes()));
            }
        }
        return new Batch(pieces, zeros, blocks.isEmpty() ? List.of() : planner.plan(blocks, new Trail()));
    }

    /** A name for all of a stream up to the end of this batch. Like a duplicate, it must match in each block's CRC too. */
    Address nameAfter(Address before) {
        MessageDigest sha256 = Sha256.newDigest();
        ByteSink description = new ByteSink().address(before);
        Iterator<Plan> planned = plans.iterator();
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            description.varint(piece.bytes().length()).u8(piece.literal() ? 0 : zeros.get(i) ? 1 : 2);
            if (piece.literal()) {
                sha256.update(piece.bytes().buffer());
            } else if (!zeros.get(i)) {
                BlockInfo block = planned.next().info();
                description.address(block.address()).i32(block.crc());
            }
        }
        // Its length comes last, and tells where the literals end.
        sha256.update(description.i32(description.size()).view().buffer());
        return Address.readFrom(ByteBuffer.wrap(sha256.digest()));
    }

    /** Stores the new blocks and extends the tree. Afterwards the buffer is free. */
    void apply(WriteSet writes, TreeBuilder tree, ObjLongConsumer<Address> beforeWholeBlock) throws IOException {
        Iterator<Plan> planned = plans.iterator();
        for (int i = 0; i < pieces.size(); i++) {
            Bytes bytes = pieces.get(i).bytes();
            if (pieces.get(i).literal()) {
                tree.add(new Extent.Literal(bytes));
            } else if (zeros.get(i)) {
                tree.add(new Extent.Zeros(bytes.length()));
            } else {
                Plan plan = planned.next();
                if (plan.fresh() != null && plan.base() == null) {
                    beforeWholeBlock.accept(plan.info().address(), tree.size());
                }
                writes.add(plan);
                tree.add(new Extent.Data(
                        plan.info().address(), bytes.length(), plan.info().crc()));
            }
        }
    }
}
