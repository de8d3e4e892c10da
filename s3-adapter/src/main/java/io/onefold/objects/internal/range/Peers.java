package io.onefold.objects.internal.range;

import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.table.Table;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends messages to the tables of all nodes, this one included, and avoids for a while a node that did not answer. */
final class Peers {
    /** A node answers {@link Verdict#PENDING} after this long, so a call that takes much longer is lost. */
    static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
    private static final Duration CALL_DEADLINE = PATIENCE.multipliedBy(2);
    /** The blocks have the same, so a reader does not wait long. */
    private static final Duration FETCH_DEADLINE = Duration.ofMillis(500);

    private static final Duration AVOIDED_FOR = Duration.ofSeconds(1);
    private static final int MAX_LOST_CALLS = 2;

    private final Cluster cluster;
    private final Table.Work<Message, Verdict> local;
    private final Map<String, Long> failedAtNanos = new ConcurrentHashMap<>();

    Peers(Cluster cluster, Table.Work<Message, Verdict> local) {
        this.cluster = cluster;
        this.local = local;
    }

    Cluster cluster() {
        return cluster;
    }

    boolean isSelf(String node) {
        return node.equals(cluster.self());
    }

    boolean isResponsive(String node) {
        long now = cluster.nanos();
        failedAtNanos.values().removeIf(failedAt -> now - failedAt > AVOIDED_FOR.toNanos());
        return isSelf(node)
                || (!failedAtNanos.containsKey(node) && cluster.nodes().contains(node));
    }

    /** Asks until there is a final verdict, or gives {@link Verdict#UNKNOWN} once {@code isWanted} is false or calls are lost. */
    Verdict ask(String node, Message message, BooleanSupplier isWanted) throws IOException {
        int lost = 0;
        do {
            Verdict verdict = Verdict.PENDING;
            if (isSelf(node)) {
                verdict = local.apply(message);
            } else {
                Decoder in = call(node, message, CALL_DEADLINE);
                if (in != null) {
                    verdict = Verdict.valueOf(in.text());
                } else if (++lost == MAX_LOST_CALLS || !cluster.nodes().contains(node)) {
                    break;
                }
            }
            if (verdict != Verdict.PENDING) {
                return verdict;
            }
        } while (isWanted.getAsBoolean());
        return Verdict.UNKNOWN;
    }

    /** Null if the node does not answer soon. */
    @Nullable
    Decoder fetch(String node, Message.Tail tail) throws IOException {
        return call(node, tail, FETCH_DEADLINE);
    }

    void pause(Duration length) throws IOException {
        cluster.await(new CompletableFuture<Void>(), length);
    }

    private @Nullable Decoder call(String node, Message message, Duration deadline) throws IOException {
        Encoder out = new Encoder();
        message.write(out);
        byte[] answer;
        try {
            answer = cluster.call(node, Message.pack(out), deadline);
        } catch (IOException failure) {
            if (Thread.currentThread().isInterrupted()) {
                throw failure;
            }
            LOG.debug("The table of node {} did not answer", node, failure);
            failedAtNanos.put(node, cluster.nanos());
            return null;
        }
        failedAtNanos.remove(node);
        return Message.unpack(answer);
    }
}
