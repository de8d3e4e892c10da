package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.sorted.Overlay;
import io.onefold.objects.internal.sorted.Span;
import io.onefold.objects.internal.table.TableState;
import io.onefold.objects.internal.table.View;
import io.onefold.objects.internal.tree.NodeCache;
import io.onefold.objects.internal.tree.TreeMerge;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One finished part of a merge: the dissertation's SubOMT. A root of its own keeps it through collections, and through the death
 * of the node that built it or asked for it.
 *
 * @param tree null if it has no entry
 */
record Part(boolean isRun, @Nullable Address tree) {
    static Part decode(Block block) throws IOException {
        Decoder in = new Decoder(block).expect(Format.SUBTREE);
        return new Part(in.numberUpTo(1) == 1, TableState.readOptional(in));
    }

    Block toBlock() {
        return Encoder.of(Format.SUBTREE)
                .number(isRun ? 1 : 0)
                .references(TableState.optional(tree))
                .toBlock();
    }

    static Part build(Snapshot snapshot, MergePlan plan, int number, NodeCache nodes, int nodeEntries)
            throws IOException {
        Generation frozen = Objects.requireNonNull(snapshot.frozen());
        TableState base = snapshot.base();
        // The base has logs if it was one machine's. The catalog comes last, so that a bucket's drop hides what the
        // others wrote.
        List<Changes> logs = new ArrayList<>(base.logged());
        frozen.all().reversed().forEach(last -> logs.add(last.sum()));
        Span span = plan.span(number);
        Changes sum = Changes.NONE;
        for (Changes log : logs) {
            sum = sum.then(log.without(Tally.PREFIX), span);
        }
        sum = sum.then(countedBuckets(snapshot, frozen, span));
        TreeMerge merge = new TreeMerge(nodes, snapshot.session(), nodeEntries);
        return plan.mayBeRun() && TreeMerge.suitRun(logs)
                ? new Part(true, merge.toRun(sum))
                : new Part(false, merge.intoTree(base.tree(), base.runs(), sum, span));
    }

    /** The entries of the buckets that the frozen logs changed or counted for, with their tallies added. */
    private static Changes countedBuckets(Snapshot snapshot, Generation frozen, Span span) throws IOException {
        Changes catalog = frozen.last(Ranges.CATALOG).sum();
        SortedSet<byte[]> keys = new TreeSet<>(Keys::compare);
        catalog.entriesIn(Span.ofPrefix(Names.BUCKETS.prefix(""))).forEach(entry -> keys.add(entry.key()));
        for (Batch last : frozen.all()) {
            for (Entry tally : last.sum().entriesIn(Span.ofPrefix(Tally.PREFIX))) {
                keys.add(Names.BUCKETS.key(Names.nameOf(tally.key())));
            }
        }
        View view = new View(new Overlay(catalog, snapshot.trees()));
        Changes counted = Changes.NONE;
        for (byte[] key : keys) {
            Entry entry = span.holds(key) ? view.get(key) : null;
            if (entry != null) {
                BucketEntry bucket = BucketEntry.decode(entry);
                Tally tally = snapshot.baseTally(bucket).plus(frozen.tally(bucket));
                counted = counted.with(tally.asCountsOf(bucket).encode());
            }
        }
        return counted;
    }
}
