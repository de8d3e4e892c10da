package io.onefold.server.internal.storage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cluster as one node sees it. Each component is a key of the JSON report.
 *
 * @param status the first that holds of removed (this node), no-majority, forming, damaged, degraded, balancing and ok
 * @param survivableFailures how many more nodes may be lost with no data lost; negative if some cannot be read now
 * @param spareVoters how many more voters may stop with the cluster still serving
 * @param survivesARack whether any one rack may be lost with no data lost
 * @param moving components that are being copied now
 * @param toMove components that are not where the plan wants them
 * @param toRebuild components that lack data, or whose disk is down
 * @param damagedPacks those that have given wrong bytes, and are not yet mended or collected
 */
public record ClusterStatus(
        String cluster,
        String status,
        @Nullable String leader,
        String erasure,
        int survivableFailures,
        int spareVoters,
        boolean survivesARack,
        int groups,
        int moving,
        int toMove,
        int toRebuild,
        int damagedPacks,
        long raftEntries,
        List<Node> nodes) {

    /**
     * One node. Its figures in bytes are null if it does not answer.
     *
     * @param fate staying, leaving or lost
     * @param ranges how many ranges of keys it owns
     * @param fetchedBytes what it has fetched in moves and rebuilds since it started
     */
    public record Node(
            String id,
            String address,
            String rack,
            boolean up,
            String fate,
            boolean votes,
            int components,
            int ranges,
            List<Disk> disks,
            @Nullable Long storedBytes,
            @Nullable Long freeBytes,
            @Nullable Long fetchedBytes) {
        public Node withFate(String next) {
            return new Node(
                    id,
                    address,
                    rack,
                    up,
                    next,
                    votes,
                    components,
                    ranges,
                    disks,
                    storedBytes,
                    freeBytes,
                    fetchedBytes);
        }
    }

    /** {@code health} is sound, full or failed. */
    public record Disk(String id, long capacityBytes, String health, int components) {}

    /** Whether the node that reports takes requests. */
    public boolean serves() {
        return !List.of("removed", "no-majority", "forming").contains(status);
    }
}
