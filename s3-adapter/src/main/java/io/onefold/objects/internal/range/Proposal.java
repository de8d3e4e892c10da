package io.onefold.objects.internal.range;

import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that has run on a snapshot. It may be committed for as long as nothing that it read has been written since.
 *
 * @param shares by range
 * @param ticket for the blocks that it refers to; empty if there are none
 */
@SuppressWarnings("ArrayRecordComponent") // Proposals are never compared.
record Proposal(Receipt receipt, long generation, SortedMap<Integer, Share> shares, byte[] ticket) implements Message {
    /**
     * Its part in one range.
     *
     * @param seen the number of the last batch in its snapshot
     * @param changes null if it only reads here; its tallies are to be added to the log's
     */
    record Share(int seen, List<Span> reads, @Nullable Changes changes) {}

    static Proposal read(Decoder in) throws IOException {
        Receipt receipt = Receipt.read(in);
        long generation = in.number();
        SortedMap<Integer, Share> shares = new TreeMap<>();
        for (int left = in.count(); left > 0; left--) {
            int range = in.numberUpTo(Integer.MAX_VALUE);
            int seen = in.numberUpTo(Integer.MAX_VALUE);
            List<Span> reads = new ArrayList<>();
            for (int spans = in.count(); spans > 0; spans--) {
                reads.add(new Span(in.bytes(), in.bytes()));
            }
            shares.put(range, new Share(seen, reads, in.numberUpTo(1) == 1 ? Changes.NONE.thenRead(in) : null));
        }
        return new Proposal(receipt, generation, shares, in.bytes());
    }

    @Override
    public void write(Encoder out) {
        receipt.write(out.number(PROPOSAL));
        out.number(generation).number(shares.size());
        shares.forEach((range, share) -> {
            out.number(range).number(share.seen).number(share.reads.size());
            share.reads.forEach(span -> out.bytes(span.from()).bytes(Objects.requireNonNull(span.end())));
            out.number(share.changes == null ? 0 : 1);
            if (share.changes != null) {
                share.changes.write(out);
            }
        });
        out.bytes(ticket);
    }

    List<Integer> writtenRanges() {
        return shares.entrySet().stream()
                .filter(share -> share.getValue().changes != null)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Those whose batches could overtake it. Nearly all writes read the catalog, which seldom changes, so that is only guarded. */
    SortedSet<String> owners(Ranges ranges) {
        SortedSet<String> owners = new TreeSet<>();
        shares.forEach((range, share) -> {
            if (range != Ranges.CATALOG || share.changes != null) {
                owners.add(ranges.owner(range));
            }
        });
        return owners;
    }

    /** About what it takes on the heap, which is more than it takes in a message. */
    long weightBytes() {
        long weightBytes = 0;
        for (Share share : shares.values()) {
            weightBytes += share.changes == null ? 0 : share.changes.weightBytes();
            for (Span span : share.reads) {
                weightBytes += 64 + span.from().length + Objects.requireNonNull(span.end()).length;
            }
        }
        return weightBytes;
    }
}
