package io.onefold.objects.internal.range;

import io.onefold.core.StoreUnavailableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The attempts at one write that got no verdict. Each later attempt also writes its receipt to their logs, and is refused if one
 * of theirs is there, so at most one takes effect.
 */
final class Doubts<T> {
    private record Doubt<T>(Receipt receipt, long generation, int range, int seen, Ending<T> ending) {}

    private final List<Doubt<T>> open = new ArrayList<>();

    void add(Proposal proposal, Ending<T> ending) {
        int range = proposal.writtenRanges().getFirst();
        int seen = Objects.requireNonNull(proposal.shares().get(range)).seen();
        open.add(new Doubt<>(proposal.receipt(), proposal.generation(), range, seen, ending));
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    void clear() {
        open.clear();
    }

    List<Integer> ranges() {
        return open.stream().map(Doubt::range).toList();
    }

    /** The ending of the attempt that took effect, if one has. Those that are left afterwards are of the active generation. */
    @Nullable
    Ending<T> settle(Snapshot snapshot) throws IOException {
        for (Doubt<T> doubt : open) {
            if (tookEffect(doubt, snapshot)) {
                return doubt.ending;
            }
        }
        open.removeIf(doubt -> doubt.generation != snapshot.active().ranges.generation());
        return null;
    }

    private static boolean tookEffect(Doubt<?> doubt, Snapshot snapshot) throws IOException {
        Generation logs = snapshot.generation(doubt.generation);
        if (logs != null) {
            return logs.last(doubt.range).after(doubt.seen).stream()
                    .anyMatch(batch -> batch.content.receipts().contains(doubt.receipt));
        }
        MergedReceipts.Tail kept = MergedReceipts.find(snapshot, doubt.generation, doubt.range);
        boolean isFound = kept != null && kept.receipts().contains(doubt.receipt);
        if (!isFound && (kept == null || kept.after() > doubt.seen)) {
            throw new StoreUnavailableException(
                    "a node did not answer in time, so the write may or may not have taken effect; try again");
        }
        return isFound;
    }
}
