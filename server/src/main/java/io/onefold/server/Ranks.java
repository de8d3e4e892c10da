package io.onefold.server;

import io.onefold.core.checkpoint.Collectives;
import io.onefold.server.internal.cluster.net.ClusterSecret;
import io.onefold.server.internal.cluster.net.PeerAddress;
import io.onefold.server.internal.cluster.ranks.RankNetwork;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Joins processes into a job for {@linkplain io.onefold.core.checkpoint.Checkpoints checkpoints}, over the encrypted transport that
 * a cluster's nodes use. No cluster needs to run.
 *
 * <pre>{@code
 * try (Collectives ranks = Ranks.join(rank, List.of("a:7000", "b:7000", "c:7000"), secret, Duration.ofMinutes(1));
 *         Onefold store = Onefold.builder(folder).open()) {
 *     Checkpoints.on(store, ranks).dump("step-1000", buffers, 2);
 * }
 * }</pre>
 */
public final class Ranks {
    private Ranks() {}

    /**
     * Listens at this rank's address, and waits for the ranks that it talks to first.
     *
     * @param peers each rank's HOST:PORT, the same list on all; ranks with the same HOST count as sharing a machine
     * @param secret at least 16 characters, the same on all ranks
     * @param timeout how long to wait for another rank, now and at each later step
     * @throws IOException if a rank does not arrive, or has another secret or other peers
     */
    public static Collectives join(int rank, List<String> peers, String secret, Duration timeout) throws IOException {
        return RankNetwork.join(
                rank, peers.stream().map(PeerAddress::parse).toList(), ClusterSecret.of(secret), timeout);
    }
}
