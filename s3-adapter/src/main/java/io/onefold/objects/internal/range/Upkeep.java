package io.onefold.objects.internal.range;

import io.onefold.core.StoreUnavailableException;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Decides when the layout changes. Any node starts a merge when it fills a log. The leader also replaces dead owners, evens out
 * the load, merges on a timer, and finishes what others began.
 */
final class Upkeep {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
    private static final Duration TICK = Duration.ofMillis(200);
    private static final Duration LOAD_CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration LONGEST_RETRY_DELAY = Duration.ofSeconds(30);
    /** The rest of a log takes the writes that come while it is being frozen. */
    private static final double FULLNESS_FROZEN = 0.75;

    private final Cluster cluster;
    private final Snapshots snapshots;
    private final SharedMerge merge;
    private final TableSettings settings;
    private final Signal needsRoom;
    private final Signal ownersStop;
    private final Signal mergesStop;
    private volatile boolean stopping;
    private volatile String trouble = "";

    // Only the merging thread uses these.
    private long allInTreeAtNanos;
    private long loadCheckedAtNanos;
    private long patienceResetAtNanos;
    private List<String> dividedAmong = List.of();
    /** Doubles with each division that does not help, as when all writes go to one key or to the end. */
    private long writesPerRangeToDivide = Division.MIN_WRITES_PER_RANGE;

    Upkeep(Cluster cluster, Snapshots snapshots, SharedMerge merge, TableSettings settings) {
        this.cluster = cluster;
        this.snapshots = snapshots;
        this.merge = merge;
        this.settings = settings;
        needsRoom = new Signal(cluster);
        ownersStop = new Signal(cluster);
        mergesStop = new Signal(cluster);
        allInTreeAtNanos = cluster.nanos();
        loadCheckedAtNanos = allInTreeAtNanos;
    }

    /** Whether all the logs that it writes to take more. If not, a merge is on its way. */
    boolean hasRoom(Snapshot snapshot, Proposal proposal) throws IOException {
        Generation logs = snapshot.active();
        for (int range : proposal.writtenRanges()) {
            if (logs.last(range).weightBytes >= logs.ranges.fullLogBytes(settings)) {
                needsRoom.raise();
                return false;
            }
        }
        return true;
    }

    void noteWeight(Snapshot snapshot, long logBytes) {
        if (isWorthFreezing(snapshot, logBytes)) {
            needsRoom.raise();
        }
    }

    /** Why this node's last merge failed, as the end of a sentence; empty if it did not. */
    String trouble() {
        return trouble;
    }

    /** Gives owners to the ranges that have none alive. The first time, that makes one machine's table the cluster's. */
    boolean takeOver(Snapshot snapshot) throws IOException {
        Ranges owned = Division.withLiveOwners(snapshot.active().ranges, merge.nodes());
        return snapshot.replaceLayout(cluster, snapshot.layout().withOwners(owned), List.of());
    }

    void stop() {
        stopping = true;
        merge.stop();
        List.of(needsRoom, ownersStop, mergesStop).forEach(Signal::raise);
    }

    void watchOwners() {
        for (ownersStop.await(TICK); !stopping; ownersStop.await(TICK)) {
            try {
                if (cluster.isLeader() && cluster.roots().containsKey(Table.ROOT)) {
                    snapshots.withHeard(snapshot -> lacksOwner(snapshot) && takeOver(snapshot));
                }
            } catch (Throwable failure) {
                LOG.debug("Could not replace the owner of a range; writers do without it meanwhile", failure);
            }
        }
    }

    void runMerges() {
        Duration retryDelay = TICK;
        for (boolean isAsked = needsRoom.await(TICK); !stopping; isAsked = needsRoom.await(TICK)) {
            try {
                if (isAsked || cluster.isLeader()) {
                    mergeIfDue(isAsked);
                    trouble = "";
                    retryDelay = TICK;
                }
            } catch (Throwable failure) {
                // Errors too: if this thread died, the logs would stay full.
                boolean passes = stopping || failure instanceof StoreUnavailableException;
                LOG.atLevel(passes ? Level.DEBUG : Level.WARN)
                        .setCause(failure)
                        .log("Could not merge the object store's logs; nothing is lost, and it will be tried again");
                trouble = " and cannot be merged: " + failure.getMessage();
                mergesStop.await(retryDelay);
                retryDelay = passes ? TICK : Collections.min(List.of(retryDelay.multipliedBy(2), LONGEST_RETRY_DELAY));
            }
        }
    }

    private boolean lacksOwner(Snapshot snapshot) {
        List<String> nodes = cluster.nodes();
        return !nodes.isEmpty()
                && snapshot.active().ranges.all().stream().anyMatch(range -> !nodes.contains(range.owner()));
    }

    private void mergeIfDue(boolean isAsked) throws IOException {
        merge.finish();
        long now = cluster.nanos();
        if (snapshots.withHeard(Snapshot::isAllInTree)) {
            allInTreeAtNanos = now;
        } else if (cluster.isLeader()
                && now - allInTreeAtNanos >= settings.mergeInterval().toNanos()) {
            merge.mergeAll();
            allInTreeAtNanos = now;
        } else if (isAsked || now - loadCheckedAtNanos >= LOAD_CHECK_INTERVAL.toNanos()) {
            loadCheckedAtNanos = now;
            if (snapshots.withHeard(
                    snapshot -> (isFull(snapshot) || isUneven(snapshot)) && merge.freeze(snapshot, false))) {
                merge.finish();
            }
        }
    }

    private boolean isFull(Snapshot snapshot) throws IOException {
        return snapshot.active().all().stream().anyMatch(last -> isWorthFreezing(snapshot, last.weightBytes));
    }

    private boolean isWorthFreezing(Snapshot snapshot, long logBytes) {
        return logBytes >= FULLNESS_FROZEN * snapshot.active().ranges.fullLogBytes(settings);
    }

    private boolean isUneven(Snapshot snapshot) throws IOException {
        List<String> nodes = merge.nodes();
        long now = cluster.nanos();
        if (!nodes.equals(dividedAmong)
                || now - patienceResetAtNanos >= settings.mergeInterval().toNanos()) {
            patienceResetAtNanos = now;
            dividedAmong = nodes;
            writesPerRangeToDivide = Division.MIN_WRITES_PER_RANGE;
        }
        long enough = writesPerRangeToDivide * Math.min(nodes.size(), Division.MAX_RANGES);
        if (!cluster.isLeader() || Division.writesOutsideCatalog(snapshot.active()) < enough) {
            return false;
        }
        boolean isUneven = Division.isUneven(snapshot.active(), nodes);
        writesPerRangeToDivide = isUneven ? 2 * writesPerRangeToDivide : Division.MIN_WRITES_PER_RANGE;
        return isUneven;
    }
}
