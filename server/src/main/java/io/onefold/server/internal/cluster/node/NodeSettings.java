package io.onefold.server.internal.cluster.node;

import io.onefold.core.Secret;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.server.internal.cluster.net.ClusterSecret;
import io.onefold.server.internal.cluster.net.PeerAddress;
import io.onefold.server.internal.node.DataFolders;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node is started with. Null leaves a choice to the cluster.
 *
 * @param peers the founders, with this node; empty if it joins or is a member already
 * @param capacities one for each folder, or none to measure them
 * @param keysOnFile whether the first user's keys are in a file, which the nodes then share
 */
public record NodeSettings(
        DataFolders folders,
        PeerAddress address,
        ClusterSecret secret,
        List<PeerAddress> peers,
        @Nullable PeerAddress join,
        @Nullable Code code,
        @Nullable Secret encryption,
        String rack,
        List<Long> capacities,
        Duration rebuildAfter,
        boolean deltas,
        boolean gpu,
        boolean remoteFingerprints,
        boolean keysOnFile) {

    /** An erasure code. */
    public record Code(int data, int parity) {}

    @Nullable
    Erasure erasure() {
        return code == null ? null : new Erasure(code.data, code.parity);
    }

    @Nullable
    Credential credential() {
        return encryption == null ? null : Credential.of(encryption);
    }

    /** The other nodes that the flags name. */
    List<String> contacts() {
        return Stream.concat(peers.stream(), Stream.ofNullable(join))
                .filter(peer -> !peer.equals(address))
                .map(PeerAddress::toString)
                .toList();
    }
}
