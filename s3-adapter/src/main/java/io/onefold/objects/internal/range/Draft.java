package io.onefold.objects.internal.range;

import io.onefold.core.RootChange;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.sorted.Overlay;
import io.onefold.objects.internal.sorted.Span;
import io.onefold.objects.internal.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The next batch of each range that some proposals write to, on top of one snapshot. They are committed together. */
final class Draft {
    private final Snapshot snapshot;
    private final Generation logs;
    private final SortedMap<Integer, Changes> changes = new TreeMap<>();
    private final SortedMap<Integer, List<Receipt>> receipts = new TreeMap<>();
    private final SortedSet<Integer> guarded = new TreeSet<>();
    private final List<byte[]> tickets = new ArrayList<>();

    Draft(Snapshot snapshot) {
        this.snapshot = snapshot;
        logs = snapshot.active();
    }

    /** Whether it was made in this generation, all that it read still holds, and no other attempt at its write has got in. */
    boolean admits(Proposal proposal) throws IOException {
        if (proposal.generation() != logs.ranges.generation()) {
            return false;
        }
        for (Map.Entry<Integer, Proposal.Share> entry : proposal.shares().entrySet()) {
            int range = entry.getKey();
            Proposal.Share share = entry.getValue();
            Batch last = logs.last(range);
            if (share.seen() > last.number
                    || overtakes(drafted(range), proposal, share)
                    || last.after(share.seen()).stream().anyMatch(batch -> overtakes(batch.content, proposal, share))) {
                return false;
            }
        }
        return true;
    }

    void add(Proposal proposal) throws IOException {
        for (Map.Entry<Integer, Proposal.Share> share : proposal.shares().entrySet()) {
            int range = share.getKey();
            guarded.add(range);
            Changes added = share.getValue().changes();
            if (added != null) {
                changes.put(range, with(range, added));
                receipts.computeIfAbsent(range, unused -> new ArrayList<>()).add(proposal.receipt());
            }
        }
        if (proposal.ticket().length > 0) {
            tickets.add(proposal.ticket());
        }
    }

    /** If this throws, the batches may be committed all the same, even later. */
    Cluster.Outcome commit(Cluster cluster) throws IOException {
        List<RootChange> roots = new ArrayList<>(List.of(snapshot.guard(Table.ROOT)));
        SortedMap<Integer, Batch> written = new TreeMap<>();
        for (int range : guarded) {
            String name = logs.ranges.rootName(range);
            if (changes.containsKey(range)) {
                Batch batch = write(range);
                written.put(range, batch);
                roots.add(snapshot.change(name, batch.address()));
            } else {
                roots.add(snapshot.guard(name));
            }
        }
        Cluster.Outcome outcome = cluster.commit(snapshot.session(), roots, tickets);
        if (outcome != Cluster.Outcome.COMMITTED) {
            written.forEach((range, batch) -> logs.log(range).withdraw(batch));
        }
        return outcome;
    }

    /** The heaviest log that this writes to, as it would be afterwards. */
    long heaviestLogBytes() throws IOException {
        long heaviest = 0;
        for (Map.Entry<Integer, Changes> batch : changes.entrySet()) {
            heaviest = Math.max(
                    heaviest,
                    logs.last(batch.getKey()).weightBytes + batch.getValue().weightBytes());
        }
        return heaviest;
    }

    private Batch write(int range) throws IOException {
        // Copying forgets the weight of what was overwritten, so that every node finds the same.
        Batch.Content drafted = drafted(range);
        Batch.Content content =
                new Batch.Content(Changes.NONE.then(drafted.changes()), List.copyOf(drafted.receipts()));
        Batch last = logs.last(range);
        return logs.log(range).add(last, snapshot.session().write(last.nextBlock(content)), content);
    }

    private Batch.Content drafted(int range) {
        return new Batch.Content(changes.getOrDefault(range, Changes.NONE), receipts.getOrDefault(range, List.of()));
    }

    private Changes with(int range, Changes added) throws IOException {
        Changes before = changes.getOrDefault(range, Changes.NONE);
        Changes after = before.then(added.without(Tally.PREFIX));
        Layer log = new Overlay(before, logs.sum(range));
        for (Entry tally : added.entriesIn(Span.ofPrefix(Tally.PREFIX))) {
            after = after.with(Tally.decode(log.find(tally.key()))
                    .plus(Tally.decode(tally))
                    .encode(tally.key()));
        }
        return after;
    }

    private static boolean overtakes(Batch.Content batch, Proposal proposal, Proposal.Share share) {
        return batch.receipts().stream().anyMatch(proposal.receipt()::isOfSameWrite)
                || (!batch.changes().isEmpty() && share.reads().stream().anyMatch(batch.changes()::touches));
    }
}
