package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.Session;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.table.TableState;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the table's root names in a cluster. Every commit to a log guards that root, so changing it fences all who have not heard.
 *
 * @param version the fencing token, which rises with each change; 0 while the root is still absent or one machine's
 * @param base the tree and its runs, as the root block of one machine has them
 * @param merge the generation before the active one, until that is in the base
 * @param receipts blocks of {@link MergedReceipts}, newest first
 */
record Layout(
        long version,
        @Nullable Address base,
        Ranges active,
        @Nullable MergePlan merge,
        List<Address> receipts) {
    static Layout read(Session session, @Nullable Address root) throws IOException {
        Block block = root == null ? null : session.read(List.of(root)).getFirst();
        if (block == null || Format.ROOT.starts(block)) {
            return new Layout(0, root, Ranges.undivided(""), null, List.of());
        }
        Decoder in = new Decoder(block).expect(Format.LAYOUT);
        return new Layout(
                in.number(),
                TableState.readOptional(in),
                Ranges.read(in),
                in.numberUpTo(1) == 1 ? MergePlan.read(in) : null,
                in.references());
    }

    Block toBlock() {
        Encoder out = Encoder.of(Format.LAYOUT).number(version).references(TableState.optional(base));
        active.write(out);
        out.number(merge == null ? 0 : 1);
        if (merge != null) {
            merge.write(out);
        }
        return out.references(receipts).toBlock();
    }

    boolean isStored() {
        return version > 0;
    }

    /** The plan for this generation, or null if it is not the frozen one. */
    @Nullable
    MergePlan mergeOf(long generation) {
        return merge != null && merge.ranges().generation() == generation ? merge : null;
    }

    Layout withOwners(Ranges same) {
        return new Layout(version + 1, base, same, merge, receipts);
    }

    Layout frozen(MergePlan plan, List<Ranges.Range> next) {
        return new Layout(version + 1, base, new Ranges(active.generation() + 1, next), plan, receipts);
    }

    Layout merged(Address newBase, Address itsReceipts) {
        List<Address> kept = Stream.concat(Stream.of(itsReceipts), receipts.stream())
                .limit(MergedReceipts.GENERATIONS_KEPT)
                .toList();
        return new Layout(version + 1, newBase, active, null, kept);
    }
}
