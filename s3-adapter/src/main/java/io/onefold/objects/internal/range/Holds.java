package io.onefold.objects.internal.range;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;

/** Owners that stand still for one writer, so that its own commit is not overtaken. One that does not only makes that likelier. */
final class Holds implements AutoCloseable {
    private final Peers peers;
    private final Receipt receipt;
    private final List<String> asked = new ArrayList<>();

    Holds(Peers peers, Receipt receipt) {
        this.peers = peers;
        this.receipt = receipt;
    }

    /** Takes them in the order of their names, so that two writers never wait for each other. */
    void take(SortedSet<String> owners, Duration limit, BooleanSupplier isWanted) throws IOException {
        SortedSet<String> nodes = new TreeSet<>();
        for (String owner : owners) {
            // In place of an absent owner, this node's writers at least take turns among themselves.
            nodes.add(peers.isResponsive(owner) ? owner : peers.cluster().self());
        }
        for (String node : nodes) {
            asked.add(node);
            peers.ask(node, new Message.Hold(receipt, (int) limit.toMillis()), isWanted);
        }
    }

    @Override
    public void close() {
        for (String node : asked.reversed()) {
            try {
                peers.ask(node, new Message.Release(receipt), () -> false);
            } catch (IOException ignored) {
                // The hold lapses by itself, and the write's outcome must not be hidden.
            }
        }
    }
}
