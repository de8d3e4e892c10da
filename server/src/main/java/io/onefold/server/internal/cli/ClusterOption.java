package io.onefold.server.internal.cli;

import io.onefold.server.ClusterOptions;
import io.onefold.server.NodeBuilder;
import io.onefold.server.internal.cluster.net.ClusterSecret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make {@code serve} a cluster's node. */
final class ClusterOption {
    @Option(
            names = "--peer-listen",
            paramLabel = "HOST:PORT",
            description = "Be a cluster's node, which the others reach here. ONEFOLD_CLUSTER_SECRET must be set.")
    private @Nullable String address;

    @Option(
            names = "--peers",
            paramLabel = "A,B,C",
            description = "Found a cluster with these nodes, this one included.")
    private List<String> peers = new ArrayList<>();

    @Option(names = "--join", paramLabel = "HOST:PORT", description = "Enter the cluster of this node.")
    private @Nullable String join;

    @Option(names = "--rack", paramLabel = "NAME", description = "The node's rack. Data is spread over the racks.")
    private @Nullable String rack;

    @Option(
            names = "--capacity",
            paramLabel = "SIZE",
            description =
                    "A folder's weight in balancing (default: its disk's size). Give one, or one for each --data.")
    private List<String> capacities = new ArrayList<>();

    @Option(
            names = "--rebuild-after",
            paramLabel = "TIME",
            description = "How long a node may be down before its data is rebuilt, or off (default: 30s).")
    private @Nullable Duration rebuildAfter;

    @Option(
            names = "--no-remote-fingerprints",
            description = "Neither ask other nodes for fingerprints nor compute theirs.")
    private boolean localFingerprints;

    /** Lists may be repeated, and have commas or spaces between the addresses. */
    static List<String> addressesIn(List<String> lists) {
        return lists.stream()
                .flatMap(list -> Stream.of(list.split("[,\\s]+")))
                .filter(peer -> !peer.isEmpty())
                .toList();
    }

    boolean isGiven() {
        return address != null;
    }

    void applyTo(NodeBuilder builder, Terminal terminal) {
        if (address == null) {
            UsageException.refuseAny(
                    Map.of(
                            "--peers",
                            !peers.isEmpty(),
                            "--join",
                            join != null,
                            "--rack",
                            rack != null,
                            "--capacity",
                            !capacities.isEmpty(),
                            "--rebuild-after",
                            rebuildAfter != null),
                    "is for a cluster's node, which needs --peer-listen HOST:PORT, where the other nodes reach it");
            return;
        }
        String own = address;
        String secret = terminal.variable(ClusterSecret.VARIABLE).orElse("");
        ClusterOptions options =
                UsageException.unlessLegal(() -> ClusterOptions.at(own, secret)).remoteFingerprints(!localFingerprints);
        if (!peers.isEmpty()) {
            UsageException.unlessLegal("--peers", () -> options.peers(addressesIn(peers)));
        }
        UsageException.unlessLegal("--join", () -> Optional.ofNullable(join).map(options::join));
        UsageException.unlessLegal("--rack", () -> Optional.ofNullable(rack).map(options::rack));
        Optional.ofNullable(rebuildAfter).ifPresent(options::rebuildAfter);
        UsageException.unlessLegal(
                "--capacity",
                () -> builder.cluster(options.capacityBytes(
                        capacities.stream().map(Sizes::parse).toList())));
    }
}
