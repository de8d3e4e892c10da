package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.sorted.Span;
import io.onefold.objects.internal.table.TableSettings;
import io.onefold.objects.internal.table.TableState;
import io.onefold.objects.internal.tree.MetadataTree;
import io.onefold.objects.internal.tree.NodeCache;
import io.onefold.objects.internal.tree.SubTrees;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Divides the keys among the nodes by the load that the active logs have seen: the next ranges, and the parts of the merge. */
final class Division {
    /** Each range costs a root, and a call for a reader who needs it. */
    static final int MAX_RANGES = 64;
    /** Fewer writes than this for each range say little about the load. */
    static final int MIN_WRITES_PER_RANGE = 64;

    private static final int MAX_SAMPLE = 8192;
    private static final int MIN_LEAVES_PER_PART = 8;
    /** An owner with this many times its share is worth a merge. */
    private static final double MAX_IMBALANCE = 1.5;

    private final Snapshot snapshot;
    private final List<String> nodes;
    private final int width;
    private final List<byte[]> sample = new ArrayList<>();
    private final int changes;

    /** There must be at least one node. */
    Division(Snapshot snapshot, List<String> nodes) throws IOException {
        this.snapshot = snapshot;
        this.nodes = nodes;
        width = Math.min(nodes.size(), MAX_RANGES);
        List<byte[]> keys = new ArrayList<>();
        for (Batch last : snapshot.active().all()) {
            for (Batch batch : last.after(0)) {
                batch.content
                        .changes()
                        .without(Tally.PREFIX)
                        .entriesIn(Span.ALL)
                        .forEach(entry -> keys.add(entry.key()));
            }
        }
        changes = keys.size();
        // Not every nth, which would fall in step with writers that take turns.
        SplittableRandom random = new SplittableRandom(snapshot.layout().version());
        for (byte[] key : keys) {
            if (random.nextInt(changes) < MAX_SAMPLE) {
                sample.add(key);
            }
        }
    }

    static long writesOutsideCatalog(Generation logs) throws IOException {
        return logs.all().stream().skip(1).mapToLong(last -> last.writes).sum();
    }

    /** Whether an owner takes far more than its share of the writes, or a node that could have a range has none. */
    static boolean isUneven(Generation logs, List<String> nodes) throws IOException {
        Map<String, Long> writes = new HashMap<>();
        for (int range = Ranges.CATALOG + 1; range < logs.ranges.size(); range++) {
            writes.merge(logs.ranges.owner(range), logs.last(range).writes, Long::sum);
        }
        int width = Math.min(nodes.size(), MAX_RANGES);
        return writes.size() < width
                || Collections.max(writes.values()) > MAX_IMBALANCE * writesOutsideCatalog(logs) / width;
    }

    /** The same ranges, with each that has lost its owner given to the node that has the fewest. */
    static Ranges withLiveOwners(Ranges ranges, List<String> nodes) {
        List<String> owners =
                new ArrayList<>(ranges.all().stream().map(Ranges.Range::owner).toList());
        List<Ranges.Range> all = new ArrayList<>();
        for (int range = 0; range < ranges.size(); range++) {
            if (!nodes.contains(owners.get(range))) {
                owners.set(
                        range,
                        Collections.min(nodes, Comparator.comparingInt(node -> Collections.frequency(owners, node))));
            }
            all.add(new Ranges.Range(ranges.all().get(range).from(), owners.get(range)));
        }
        return new Ranges(ranges.generation(), List.copyOf(all));
    }

    List<Ranges.Range> nextRanges() {
        Ranges old = withLiveOwners(snapshot.active().ranges, nodes);
        List<byte[]> places = sample.stream()
                .filter(key -> !Places.isInCatalog(key))
                .map(Places::ofName)
                .toList();
        if (places.size() < MIN_WRITES_PER_RANGE * width) {
            return old.all();
        }
        List<byte[]> starts = new ArrayList<>(List.of(Keys.first()));
        starts.addAll(cuts(places, width));
        List<Ranges.Range> next = new ArrayList<>(List.of(old.all().get(Ranges.CATALOG)));
        for (int i = 0; i < starts.size(); i++) {
            next.add(new Ranges.Range(starts.get(i), nodes.get(i * nodes.size() / starts.size())));
        }
        return List.copyOf(next);
    }

    MergePlan plan(NodeCache cache, TableSettings settings, boolean intoTree) throws IOException {
        TableState base = snapshot.base();
        boolean mayBeRun = !intoTree && base.hasRoomForRun(settings);
        int parts = Math.clamp(changes / (MIN_LEAVES_PER_PART * settings.nodeEntries()), 1, width);
        List<byte[]> keys = sample;
        if (!mayBeRun && parts < width && !base.runs().isEmpty()) {
            // The logs are small, so the work is in the runs.
            keys = new ArrayList<>();
            for (Address run : base.runs()) {
                keys.addAll(SubTrees.topKeys(new MetadataTree(cache, snapshot.session(), run)));
            }
            parts = Math.clamp(keys.size() / MIN_LEAVES_PER_PART, parts, width);
        }
        return new MergePlan(snapshot.active().ranges, cuts(keys, parts), mayBeRun);
    }

    /** Up to {@code parts - 1} rising keys, with about as many of the given ones between each two. */
    private static List<byte[]> cuts(List<byte[]> keys, int parts) {
        List<byte[]> sorted = keys.stream().sorted(Keys::compare).toList();
        List<byte[]> cuts = new ArrayList<>();
        for (int part = 1; part < parts && !sorted.isEmpty(); part++) {
            byte[] cut = sorted.get(part * sorted.size() / parts);
            if (Keys.before(cuts.isEmpty() ? sorted.getFirst() : cuts.getLast(), cut)) {
                cuts.add(cut);
            }
        }
        return List.copyOf(cuts);
    }
}
