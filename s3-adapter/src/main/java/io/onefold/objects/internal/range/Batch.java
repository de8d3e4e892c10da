package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Changes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One block of a range's log, in memory, with all those before it: a version of the dissertation's Object Metadata Log (OML).
 *
 * <p>Block n links to n - 1, n - 2, n - 4 and so on, for each power of two that divides n. That is two links on average, and
 * finds any number of blocks in a logarithmic number of reads.
 */
final class Batch {
    /** Where every log starts. */
    static final Batch NONE = new Batch();

    private static final int WEIGHT_BYTES_PER_BLOCK = 512;
    private static final int WEIGHT_BYTES_PER_RECEIPT = 128;

    /** What a block holds apart from its links. */
    record Content(Changes changes, List<Receipt> receipts) {
        static Content read(Decoder in) throws IOException {
            return new Content(Changes.NONE.thenRead(in), Receipt.readAll(in));
        }

        void write(Encoder out) {
            changes.write(out);
            Receipt.writeAll(out, receipts);
        }
    }

    final int number;
    final Content content;
    /** Of the whole log up to here. */
    final long weightBytes;
    /** Of the whole log up to here. */
    final long writes;

    private final @Nullable Address address;
    private final Batch previous;
    private final Batch furthestLink;
    /** Only recent batches keep theirs, since each holds on to copied paths of the sorted set. */
    private volatile @Nullable Changes sum;

    private Batch() {
        number = 0;
        content = new Content(Changes.NONE, List.of());
        weightBytes = 0;
        writes = 0;
        address = null;
        previous = this;
        furthestLink = this;
        sum = Changes.NONE;
    }

    Batch(Batch previous, Address address, Content content) {
        this.previous = previous;
        this.address = address;
        this.content = content;
        number = previous.number + 1;
        furthestLink = previous.linksOfNext().getLast();
        sum = previous.sum().then(content.changes);
        writes = previous.writes + content.receipts.size();
        weightBytes = previous.weightBytes
                + content.changes.weightBytes()
                + WEIGHT_BYTES_PER_BLOCK
                + (long) WEIGHT_BYTES_PER_RECEIPT * content.receipts.size();
    }

    Address address() {
        return Objects.requireNonNull(address);
    }

    /** All the log's changes up to here. */
    Changes sum() {
        Changes all = sum;
        if (all == null) {
            all = Changes.NONE;
            for (Batch batch : after(0)) {
                all = all.then(batch.content.changes);
            }
        }
        return all;
    }

    /** Returns whether it had to be worked out again. */
    boolean restoreSum() {
        boolean wasForgotten = sum == null;
        if (wasForgotten) {
            sum = sum();
        }
        return wasForgotten;
    }

    void forgetSum() {
        sum = null;
    }

    /** The batches that follow the one with this number, up to here and oldest first. */
    List<Batch> after(int known) {
        List<Batch> later = new ArrayList<>();
        for (Batch batch = this; batch.number > known; batch = batch.previous) {
            later.add(batch);
        }
        return later.reversed();
    }

    Block nextBlock(Content next) {
        Encoder out = Encoder.of(Format.RANGE_LOG)
                .references(linksOfNext().stream()
                        .filter(link -> link.number > 0)
                        .map(Batch::address)
                        .toList());
        next.write(out);
        return out.toBlock();
    }

    private List<Batch> linksOfNext() {
        int furthest = number + 1 - Integer.lowestOneBit(number + 1);
        List<Batch> links = new ArrayList<>(List.of(this));
        while (links.getLast().number > furthest) {
            links.add(links.getLast().furthestLink);
        }
        return links;
    }
}
