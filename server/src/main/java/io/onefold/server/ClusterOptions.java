package io.onefold.server;

import io.onefold.server.internal.cluster.net.ClusterSecret;
import io.onefold.server.internal.cluster.net.PeerAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes a node one of a cluster. Give it to {@link NodeBuilder#cluster}.
 *
 * <pre>{@code
 * ClusterOptions cluster = ClusterOptions.at("oak:7000", secret).peers(List.of("oak:7000", "elm:7000", "ash:7000"));
 * Node node = Node.builder(Path.of("data")).erasure(2, 1).cluster(cluster).start();
 * }</pre>
 *
 * <p>A node that has been in a cluster needs neither {@link #peers} nor {@link #join}, and may keep them.
 */
public final class ClusterOptions {
    private static final Pattern RACK = Pattern.compile("[\\p{L}\\p{M}\\p{N}._/-]{1,64}");
    private static final int MAX_FOUNDERS = 64;
    private static final Duration LONGEST_GRACE = Duration.ofDays(36_500);

    final PeerAddress address;
    final ClusterSecret secret;
    List<PeerAddress> peers = List.of();

    @Nullable
    PeerAddress join;

    String rack = "";
    List<Long> capacities = List.of();
    Duration rebuildAfter = Duration.ofSeconds(30);
    boolean remoteFingerprints = true;

    private ClusterOptions(PeerAddress address, ClusterSecret secret) {
        this.address = address;
        this.secret = secret;
    }

    /**
     * Starts the options of a node.
     *
     * @param address HOST:PORT, where it listens for the other nodes and they reach it; it cannot change later
     * @param secret what all nodes share: at least 16 characters that nobody can guess
     */
    public static ClusterOptions at(String address, String secret) {
        return new ClusterOptions(reachable(address), ClusterSecret.of(secret));
    }

    /** The nodes that found the cluster, this one included, in any order. Each is given the same ones. */
    public ClusterOptions peers(List<String> addresses) {
        List<PeerAddress> all =
                addresses.stream().map(ClusterOptions::reachable).toList();
        requireNoWayInYet();
        if (!all.contains(address)) {
            throw new IllegalArgumentException("the peers must include this node, spelled as " + address);
        }
        if (Set.copyOf(all).size() < all.size() || all.size() > MAX_FOUNDERS) {
            throw new IllegalArgumentException(
                    "name each peer once, and at most " + MAX_FOUNDERS + "; more can join later");
        }
        peers = all;
        return this;
    }

    /** Any node of a running cluster, through which this one enters it. */
    public ClusterOptions join(String member) {
        PeerAddress contact = reachable(member);
        requireNoWayInYet();
        if (contact.equals(address)) {
            throw new IllegalArgumentException("a node cannot join through itself: name one that is in the cluster");
        }
        join = contact;
        return this;
    }

    /** The rack that the node is in. Data is spread over the racks. */
    public ClusterOptions rack(String name) {
        if (!RACK.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "a rack's name has 1 to 64 letters, digits, dots, slashes, hyphens and underscores");
        }
        rack = name;
        return this;
    }

    /** The weight in balancing of each folder, in their order, or one for all. By default it is the size of the folder's disk. */
    public ClusterOptions capacityBytes(List<Long> bytes) {
        if (bytes.stream().anyMatch(each -> each <= 0)) {
            throw new IllegalArgumentException("a capacity must be above zero");
        }
        capacities = List.copyOf(bytes);
        return this;
    }

    /** How long a node may be down before its data is rebuilt on the others: 30 seconds by default, and for ever if it is zero. */
    public ClusterOptions rebuildAfter(Duration grace) {
        if (grace.isNegative() || grace.compareTo(LONGEST_GRACE) > 0) {
            throw new IllegalArgumentException("a grace period is from zero to 100 years, not " + grace);
        }
        rebuildAfter = grace.isZero() ? LONGEST_GRACE : grace;
        return this;
    }

    /** Whether this node and others compute fingerprints for each other where that pays, as they do by default. */
    public ClusterOptions remoteFingerprints(boolean enabled) {
        remoteFingerprints = enabled;
        return this;
    }

    List<Long> capacitiesOf(int folders) {
        if (capacities.size() > 1 && capacities.size() != folders) {
            throw new IllegalArgumentException("give one capacity, or one for each of the " + folders + " folders");
        }
        return capacities.size() == 1 ? Collections.nCopies(folders, capacities.getFirst()) : capacities;
    }

    private void requireNoWayInYet() {
        if (join != null || !peers.isEmpty()) {
            throw new IllegalArgumentException("a node either founds a cluster with its peers or joins one, not both");
        }
    }

    private static PeerAddress reachable(String text) {
        PeerAddress address = PeerAddress.parse(text);
        if (address.isWildcard() || address.port() == 0) {
            throw new IllegalArgumentException(
                    "other nodes cannot call " + address + ": give a fixed port, and a host that they reach");
        }
        return address;
    }
}
