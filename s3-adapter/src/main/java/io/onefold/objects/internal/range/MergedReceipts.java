package io.onefold.objects.internal.range;

import io.onefold.core.Block;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last receipts of a merged generation. The layout keeps a few of these, for writers that are still in doubt. */
record MergedReceipts(long generation, List<Tail> ranges) {
    static final int GENERATIONS_KEPT = 16;

    private static final int RECEIPTS_KEPT = 16_384;

    /** The receipts of all the batches that follow the one with the number {@code after}. */
    record Tail(int after, List<Receipt> receipts) {}

    static MergedReceipts of(Generation logs) throws IOException {
        List<Tail> ranges = new ArrayList<>();
        for (Batch last : logs.all()) {
            int after = last.number;
            List<Receipt> receipts = new ArrayList<>();
            for (Batch batch : last.after(0).reversed()) {
                if (receipts.size() < RECEIPTS_KEPT / logs.ranges.size()) {
                    receipts.addAll(batch.content.receipts());
                    after--;
                }
            }
            ranges.add(new Tail(after, receipts));
        }
        return new MergedReceipts(logs.ranges.generation(), ranges);
    }

    /** Null if they are no longer kept. */
    static @Nullable Tail find(Snapshot snapshot, long generation, int range) throws IOException {
        for (Block block : snapshot.session().read(snapshot.layout().receipts())) {
            Decoder in = new Decoder(block).expect(Format.RECEIPTS);
            if (in.number() == generation) {
                List<Tail> ranges = new ArrayList<>();
                for (int left = in.count(); left > 0; left--) {
                    ranges.add(new Tail(in.numberUpTo(Integer.MAX_VALUE), Receipt.readAll(in)));
                }
                return ranges.get(range);
            }
        }
        return null;
    }

    Block toBlock() {
        Encoder out = Encoder.of(Format.RECEIPTS).number(generation).number(ranges.size());
        ranges.forEach(tail -> Receipt.writeAll(out.number(tail.after), tail.receipts));
        return out.toBlock();
    }
}
