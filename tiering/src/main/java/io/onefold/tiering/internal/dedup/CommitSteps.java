package io.onefold.tiering.internal.dedup;

import io.onefold.tiering.internal.flow.Channel;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.flow.Part;
import io.onefold.tiering.internal.format.BatchPlan;
import io.onefold.tiering.internal.format.Coding;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Index;
import io.onefold.tiering.internal.format.IndexPiece;
import io.onefold.tiering.internal.format.IndexReader;
import io.onefold.tiering.internal.format.ProcessedPage;
import io.onefold.tiering.internal.format.Slot;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The end of the paper's step 4, as functions over partitions. Whatever has been uploaded is kept, whoever has died.
 *
 * @param missing the batch's containers that are not in the bucket
 * @param baseless its containers with a delta whose base is in one of those. None of their deltas is kept
 */
record CommitSteps(int job, int pages, int additionBits, Set<Long> missing, Set<Long> baseless)
        implements Serializable {
    private static final Channel<Long> BASELESS = new Channel<>(0, Coding.NUMBER);
    private static final Channel<Long> UNREADY = new Channel<>(1, Coding.NUMBER);
    private static final Channel<Long> ENTRIES = new Channel<>(2, Coding.NUMBER);

    static CommitSteps of(Flow flow, BatchPlan plan, Set<Long> missing) throws IOException {
        CommitSteps first = new CommitSteps(plan.job(), plan.pages(), plan.bits(), missing, Set.of());
        return new CommitSteps(
                plan.job(), plan.pages(), plan.bits(), missing, first.scan(flow, first::findBaseless, BASELESS));
    }

    /** The pages that use a copy which is not kept. */
    Set<Long> unreadyPages(Flow flow) throws IOException {
        return scan(flow, this::findUnready, UNREADY);
    }

    private Set<Long> scan(Flow flow, Flow.Step step, Channel<Long> results) throws IOException {
        if (missing.isEmpty()) {
            return Set.of();
        }
        flow.run(pages, List.of(), step);
        return Set.copyOf(flow.collect(results));
    }

    private void findBaseless(Part part) throws IOException {
        ProcessedPage page = ProcessedPage.read(part.vault(), job, Ids.page(job, part.number()));
        Set<Long> found = new HashSet<>();
        for (int block = 0; block < page.blocks(); block++) {
            long container = page.slot(block).container();
            if (missing.contains(page.base(block).container()) && Ids.jobOf(container) == job && found.add(container)) {
                part.report(BASELESS, container);
            }
        }
    }

    private void findUnready(Part part) throws IOException {
        ProcessedPage page = ProcessedPage.read(part.vault(), job, Ids.page(job, part.number()));
        if (IntStream.range(0, page.blocks())
                .anyMatch(block -> missing.contains(page.base(block).container())
                        || !isKept(page.slot(block), page.base(block).isNone()))) {
            part.report(UNREADY, Ids.page(job, part.number()));
        }
    }

    private boolean isKept(Slot slot, boolean isWhole) {
        return !missing.contains(slot.container()) && (isWhole || !baseless.contains(slot.container()));
    }

    /** Writes {@code old} with the batch's additions, as the index of job {@code target}. */
    Index merge(Flow flow, Index old, int target, int bits, int today) throws IOException {
        flow.run(1 << bits, List.of(), part -> mergeBucket(part, old, target, bits, today));
        Index next = new Index(target, bits, flow.sum(ENTRIES));
        flow.drop(ENTRIES);
        return next;
    }

    private void mergeBucket(Part part, Index old, int target, int bits, int today) throws IOException {
        AddressMap<IndexPiece.Entry> additions = keptAdditions(part, bits);
        BitSet merged = new BitSet(additions.size());
        IndexPiece piece = new IndexPiece((int) (old.entries() >>> bits) + additions.size());
        for (IndexReader known = old.open(part.vault(), bits, part.number()); known.next(); ) {
            IndexPiece.Entry entry = additions.mayHave(known.prefix()) ? known.entry() : null;
            int number = entry == null ? -1 : additions.numberOf(entry.address());
            if (entry == null || number < 0) {
                known.copyTo(piece);
            } else {
                piece.addSum(entry, additions.value(number), today);
                merged.set(number);
            }
        }
        for (int number = merged.nextClearBit(0); number < additions.size(); number = merged.nextClearBit(number + 1)) {
            piece.add(additions.value(number));
        }
        piece.write(part.vault(), Ids.index(target, part.number()));
        part.report(ENTRIES, piece.size());
    }

    /** The batch may have had more buckets than the index, or fewer. */
    private AddressMap<IndexPiece.Entry> keptAdditions(Part part, int bits) throws IOException {
        int first = (int) ((long) part.number() << additionBits >>> bits);
        List<IndexReader> readers = new ArrayList<>();
        for (int bucket = first; bucket < first + Math.max(1, (1 << additionBits) >>> bits); bucket++) {
            readers.add(IndexReader.of(part.vault(), Ids.additions(job, bucket), bits, part.number()));
            readers.add(IndexReader.of(part.vault(), Ids.reuses(job, bucket), bits, part.number()));
        }
        AddressMap<IndexPiece.Entry> additions =
                new AddressMap<>(readers.stream().mapToInt(IndexReader::size).sum());
        for (IndexReader reader : readers) {
            reader.forEach(addition -> {
                if (missing.isEmpty()
                        || addition.decode().copies().stream().allMatch(copy -> isKept(copy.slot(), copy.isWhole()))) {
                    additions.computeIfAbsent(addition.address(), () -> addition);
                }
            });
        }
        return additions;
    }
}
