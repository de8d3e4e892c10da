package io.onefold.server.internal.cluster.node;

import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a node says of itself to one that is starting. It is either a member, with {@code terms}, or waits to found, with an {@code
 * offer}, or neither, while it waits to join.
 *
 * @param hasLeader whether its cluster has a majority, as far as it knows
 * @param hasDismissed whether the asker has been removed or replaced
 * @param keys the file with the first user's keys; empty if it has none
 */
record Greeting(
        Id node, @Nullable Offer offer, @Nullable Terms terms, boolean hasLeader, boolean hasDismissed, String keys) {

    /**
     * The flags and data with which a node would found.
     *
     * @param recovers the cluster whose packs it has
     */
    record Offer(
            List<String> peers,
            @Nullable Erasure erasure,
            boolean encrypted,
            boolean hasStore,
            @Nullable Id recovers,
            long waitedMillis) {

        /** Why the two cannot found together. */
        Optional<String> conflictWith(Offer other) {
            if (!peers.equals(other.peers)) {
                return Optional.of("was given --peers " + String.join(",", other.peers) + ", and this node "
                        + String.join(",", peers));
            }
            if (erasure != null && other.erasure != null && !erasure.equals(other.erasure)) {
                return Optional.of("was given --erasure " + other.erasure + ", and this node " + erasure);
            }
            if (encrypted != other.encrypted) {
                return Optional.of(
                        encrypted
                                ? "was given no key file or passphrase, and this node was"
                                : "was given a key file or passphrase, and this node was not");
            }
            boolean sharePacks = recovers != null && recovers.equals(other.recovers);
            return hasData() && other.hasData() && !sharePacks
                    ? Optional.of("holds other data than this node, and a cluster can begin with only one store")
                    : Optional.empty();
        }

        boolean hasData() {
            return hasStore || recovers != null;
        }
    }

    static Greeting ofNewcomer(Id node, @Nullable Offer offer) {
        return new Greeting(node, offer, null, false, false, "");
    }

    @Override
    public String toString() {
        return "Greeting[" + node + "]";
    }
}
